import { inOrder, stepsOfTweaks, tweakFinder } from '../../app-set/tweaks.js';
import { podSpecPath } from '../render/keys.js';
import { plainPool, type Pool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import { isConverted, isTopologySet } from '../render/resource.js';
import type { PatchStep, Step } from '../render/steps.js';

const tolerationsPath = [...podSpecPath, 'tolerations'];

/** Pools whose workloads differ only in the pool's name, so that one stands for all. */
export interface PoolGroup {
  readonly example: Pool;
  /** Empty if the example was made up, to check what no known pool gets. */
  readonly pools: Pool[];
  readonly steps: readonly Step[];
}

/** Whether the pool's name, filled into a patch, makes a difference to whoever asks. */
export type NameTest = (step: PatchStep) => boolean;

/** For rules about rights and amounts, to which a name means nothing unless it chooses a class. */
export const namesAClass: NameTest = ({ operation }) =>
  JSON.stringify([operation?.pointer.steps, operation?.value]).includes('ClassName');

export function poolGroupsOf(plan: RenderPlan, nameMatters?: NameTest): PoolGroup[] {
  const known = groupPools(plan, plan.pools, groupKeys(plan, nameMatters));
  const { tweaks } = plan;
  const groups = known.length > 0 ? known : [madeUpGroup(plan, 'pool')];
  const covered = new Set<Step>();
  for (const { steps } of groups) for (const step of steps) covered.add(step);
  const uncovered = tweaks.filter(({ basics, patches }) => {
    const step = basics[0] ?? patches[0];
    return step !== undefined && !covered.has(step);
  });
  if (uncovered.length === 0) return groups;
  const tweaksFor = tweakFinder(tweaks);
  for (const tweak of uncovered) {
    const example = madeUpPool(plan, tweak.pools[0] ?? 'pool', tweak.selector?.matchLabels);
    const applied = inOrder([...tweaksFor(example), tweak]);
    groups.push({ example, pools: [], steps: stepsOfTweaks(applied) });
  }
  return groups;
}

export function madeUpGroup(plan: RenderPlan, name: string): PoolGroup {
  const example = madeUpPool(plan, name);
  return { example, pools: [], steps: plan.stepsFor(example) };
}

/** Whether each pool brings a node term and tolerations of its own. */
export function isPlacedByPool({ resource, target }: RenderPlan): boolean {
  return isTopologySet(resource) && !isConverted(resource, target);
}

/** Also a daemon's pools bring tolerations, which matter to the checks once a patch meets them. */
export function hasBaseForEachPool(plan: RenderPlan): boolean {
  const meetsTolerations = (step: Step): boolean =>
    step.action === 'patch' &&
    step.operation?.pointer.steps.every((key, at) => key === (tolerationsPath[at] ?? key)) === true;
  return plan.resource.kind === 'YurtAppDaemon'
    ? plan.steps.some(meetsTolerations)
    : isPlacedByPool(plan);
}

/** Gives a key that is equal for two pools only if their workloads are alike. */
export function groupKeys(
  plan: RenderPlan,
  nameMatters: NameTest = () => true,
): (pool: Pool, steps: readonly Step[]) => string {
  const numbers = new Map(plan.steps.map((step, index) => [step, index]));
  const isPlaced = hasBaseForEachPool(plan);
  const naming = new Set(
    plan.steps.filter(
      (step) =>
        step.action === 'patch' && (step.poolValues ?? (step.placeholder && nameMatters(step))),
    ),
  );
  return (pool, steps) =>
    isPlaced || steps.some((step) => naming.has(step))
      ? `/${pool.name}`
      : steps.map((step) => numbers.get(step)).join();
}

export function groupPools(
  { stepsFor }: RenderPlan,
  pools: readonly Pool[],
  keyOf: (pool: Pool, steps: readonly Step[]) => string,
): PoolGroup[] {
  const groups = new Map<string, PoolGroup>();
  for (const pool of pools) {
    const steps = stepsFor(pool);
    const key = keyOf(pool, steps);
    const alike = groups.get(key);
    if (alike === undefined) groups.set(key, { example: pool, pools: [pool], steps });
    else alike.pools.push(pool);
  }
  return [...groups.values()];
}

function madeUpPool({ resource }: RenderPlan, name: string, labels?: Pool['labels']): Pool {
  const selector = isTopologySet(resource) ? undefined : resource.spec?.nodepoolSelector;
  return plainPool(name, [], { ...selector?.matchLabels, ...labels });
}
