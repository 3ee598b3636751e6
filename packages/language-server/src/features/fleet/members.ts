// What is known of each pool of a set: its workload, its stage, and how it would change.
import { diffPools, type PoolDiff, type Side } from '@yurt-toolkit/core/diff';
import {
  findPlan,
  planKind,
  planNameOf,
  render,
  type RenderedObject,
  type Rendering,
  type RenderProblem,
  selectedPools,
  selectsNodePools,
  stageOf,
} from '@yurt-toolkit/core/kinds';
import { readStrategy } from '@yurt-toolkit/core/live';
import { type Place, quote, quoteSome, runtimeName } from '@yurt-toolkit/core/model';

export interface Member {
  readonly pool: string;
  readonly rendered: RenderedObject | undefined;
  readonly problem: RenderProblem | undefined;
  readonly stage: Stage | undefined;
  readonly diff: PoolDiff | undefined;
}

interface Stage {
  readonly index: number;
  readonly name: string;
  readonly plan: Place | undefined;
}

export interface Fleet {
  readonly rendering: Rendering;
  /** With the pools that only the old resource has. */
  readonly members: readonly Member[];
  readonly notes: readonly string[];
}

export const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;

export function fleetOf(side: Side, old: Side | undefined): Fleet {
  const rendering = render(side.resource, side.scope, side.target);
  const failures = rendering.problems.filter(({ pool }) => pool === undefined);
  if (failures.length > 0) {
    const notes = failures.map(({ message }) => `It cannot be rendered: ${message}`);
    return { rendering, members: [], notes };
  }
  const renders = new Map(rendering.objects.map((one) => [one.pool, one]));
  const problems = new Map(rendering.problems.map((one) => [one.pool, one]));
  const diffs = new Map((old ? diffPools(old, side).pools : []).map((one) => [one.pool, one]));
  const { stages, note } = stagesOf(side);
  const members = [...new Set([...rendering.pools, ...diffs.keys()])]
    .sort(inNaturalOrder)
    .map((pool) => {
      const diff = diffs.get(pool);
      const rendered = diff?.change === 'delete' ? undefined : renders.get(pool);
      return { pool, rendered, problem: problems.get(pool), stage: stages?.get(pool), diff };
    });
  const { resource, scope } = side;
  const named =
    selectsNodePools(resource) && scope.all('NodePool').length > 0 ? rendering.pools : [];
  const absent = named.filter((pool) => !scope.find('NodePool', pool));
  const missing =
    absent.length > 0 &&
    `There is no NodePool ${quoteSome(absent, 'or')} here, and without one a pool gets no workload.`;
  return { rendering, members, notes: [...rendering.notes, missing || [], note ?? []].flat() };
}

function stagesOf({ resource, scope, target }: Side): {
  stages?: Map<string, Stage>;
  note?: string;
} {
  const name = planNameOf(resource);
  if (name === undefined) return {};
  const written = findPlan(scope, name);
  if (written === undefined) {
    return {
      note: `The RolloutPlan ${quote(name)} is not beside it, so its stages are not shown.`,
    };
  }
  const strategy = readStrategy(name, written, target);
  if (typeof strategy === 'string') return { note: strategy };
  const plan = (scope.find('RolloutPlan', name) ?? scope.object(planKind, name))?.place;
  const all = strategy.stages.map((stage, index) => ({ index, name: stage.name, plan }));
  const stages = new Map<string, Stage>();
  for (const pool of selectedPools(resource, scope, target)) {
    const stage = all[stageOf(strategy, pool)];
    if (stage) stages.set(pool.name, stage);
  }
  if (target.openyurt === 'embedded') return { stages };
  const note = `The target is ${runtimeName(target.openyurt)}, which ignores the stages. Only the embedded controller follows a plan.`;
  return { stages, note };
}
