import { stepsOfTweaks, tweakFinder } from '../../app-set/tweaks.js';
import { type Blueprint, isConverted } from '../render/blueprint.js';
import type { Pool } from '../render/pools.js';
import { isTopologySet } from '../render/resource.js';
import type { Step } from '../render/steps.js';

/** Pools whose workloads differ only in the pool's name, so that one stands for all. */
export interface Case {
  readonly example: Pool;
  /** Empty if the example was made up, to check what no known pool gets. */
  readonly pools: Pool[];
  readonly steps: readonly Step[];
}

export function casesOf(blueprint: Blueprint): Case[] {
  const known = groupPools(blueprint, blueprint.pools, caseKeys(blueprint));
  const { tweaks } = blueprint;
  const cases = known.length > 0 ? known : [madeUpCase(blueprint, 'pool')];
  const covered = new Set<Step>();
  for (const { steps } of cases) for (const step of steps) covered.add(step);
  const uncovered = tweaks.filter(({ basics, patches }) => {
    const step = basics[0] ?? patches[0];
    return step !== undefined && !covered.has(step);
  });
  if (uncovered.length === 0) return cases;
  const tweaksFor = tweakFinder(tweaks);
  for (const tweak of uncovered) {
    const example = madeUpPool(blueprint, tweak.pools[0] ?? 'pool', tweak.selector?.matchLabels);
    const applied = [...new Set([...tweaksFor(example), tweak])].sort((a, b) => a.index - b.index);
    cases.push({ example, pools: [], steps: stepsOfTweaks(applied) });
  }
  return cases;
}

export function madeUpCase(blueprint: Blueprint, name: string): Case {
  const example = madeUpPool(blueprint, name);
  return { example, pools: [], steps: blueprint.stepsFor(example) };
}

/** Whether each pool brings a node term and tolerations of its own. */
export function isPlacedByPool({ resource, target }: Blueprint): boolean {
  return isTopologySet(resource) && !isConverted(resource, target);
}

/** Gives a key that is equal for two pools only if their workloads are alike. */
export function caseKeys(blueprint: Blueprint): (pool: Pool, steps: readonly Step[]) => string {
  const numbers = new Map(blueprint.steps.map((step, index) => [step, index]));
  const isPlaced = isPlacedByPool(blueprint);
  return (pool, steps) =>
    isPlaced || steps.some((step) => step.action === 'patch' && step.placeholder)
      ? `/${pool.name}`
      : steps.map((step) => numbers.get(step)).join();
}

export function groupPools(
  { stepsFor }: Blueprint,
  pools: readonly Pool[],
  keyOf: (pool: Pool, steps: readonly Step[]) => string,
): Case[] {
  const cases = new Map<string, Case>();
  for (const pool of pools) {
    const steps = stepsFor(pool);
    const key = keyOf(pool, steps);
    const alike = cases.get(key);
    if (alike === undefined) cases.set(key, { example: pool, pools: [pool], steps });
    else alike.pools.push(pool);
  }
  return [...cases.values()];
}

function madeUpPool({ resource }: Blueprint, name: string, labels?: Pool['labels']): Pool {
  const selector = isTopologySet(resource) ? undefined : resource.spec?.nodepoolSelector;
  return { name, labels: { ...selector?.matchLabels, ...labels }, taints: [], path: [] };
}
