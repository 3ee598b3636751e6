import {
  isBetaSet,
  type Pool,
  type PoolRenders,
  render,
  type RenderedObject,
  type Rendering,
  type RenderProblem,
  selectedPools,
  selectsNodePools,
  workloadName,
  type WorkloadResource,
  writtenForm,
} from '@yurt-toolkit/core/kinds';
import { deepEqual } from '@yurt-toolkit/core/model';
import { Blocked } from '../shared/index.js';
import { describeProblem } from './faults.js';
import type { View } from './view.js';

/** It has either `rendered` or a `problem`. */
export interface PoolRender {
  readonly pool: Pool;
  readonly rendered: RenderedObject | undefined;
  readonly problem: RenderProblem | undefined;
}

/** What a render says of the resource as a whole. */
export type Selection = Omit<Rendering, keyof PoolRenders>;

interface Whole {
  readonly byPool: Map<string, PoolRender>;
  /** Of the pools' workloads. If they are fewer than the pools, two clash. */
  readonly names: Set<string>;
  selection: Selection;
}

/** A resource's render, kept up to date one NodePool at a time. */
export class Renders {
  private readonly written: WorkloadResource;
  private whole: Whole;

  /** Throws `Blocked` if nothing can be rendered. */
  constructor(
    private readonly resource: WorkloadResource,
    readonly revision: string,
    private readonly view: View,
  ) {
    this.written = writtenForm(resource).resource;
    this.whole = this.renderAll();
  }

  get byPool(): ReadonlyMap<string, PoolRender> {
    return this.whole.byPool;
  }

  get selection(): Selection {
    return this.whole.selection;
  }

  /** Takes in a change of these NodePools, and gives the pools that it concerns. Labels choose a stage. */
  update(nodePools: ReadonlySet<string>, isStaged: boolean): string[] {
    if (nodePools.size === 0) return [];
    const { written, view } = this;
    const { byPool, names, selection } = this.whole;
    const pools = selectedPools(written, view.scopeOf(nodePools), view.target, nodePools);
    const part = byName(pools, selection.inPools?.(pools));
    const changed = [...(selectsNodePools(written) ? nodePools : part.keys())].filter(
      (name) => !isSame(byPool.get(name), part.get(name), isStaged),
    );
    if (changed.length === 0) return [];

    const isSpecial = (): boolean => names.size !== byPool.size || byPool.size === 0;
    if (isSpecial()) return this.renew();
    const regrouped = changed.filter((name) => byPool.has(name) !== part.has(name));
    for (const name of changed) {
      const next = part.get(name);
      if (next) byPool.set(name, next);
      else byPool.delete(name);
      if (next) names.add(workloadName(written, name));
      else names.delete(workloadName(written, name));
    }
    // Only a whole render says which of two clashing pools gives way, or why there is no pool.
    if (isSpecial()) return [...changed, ...this.renew()];
    if (regrouped.length > 0) {
      const named = isBetaSet(written) ? written.spec?.pools : undefined;
      const absent = [...new Set(named?.filter((name) => !byPool.has(name)))];
      this.whole.selection = {
        ...selection,
        pools: [...byPool.keys()].sort(),
        absent: absent.sort(),
      };
    }
    return changed;
  }

  private renew(): string[] {
    const before = [...this.byPool.keys()];
    this.whole = this.renderAll();
    return [...before, ...this.byPool.keys()];
  }

  private renderAll(): Whole {
    const { resource, written, revision } = this;
    const { scope, target } = this.view;
    const { objects, problems, ...selection } = render(resource, scope, target, { revision });
    const fatal = problems.find(({ pool }) => pool === undefined);
    if (fatal) throw new Blocked(describeProblem(fatal));
    const [pools, absent] = [selection.pools.toSorted(), selection.absent?.toSorted()];
    return {
      byPool: byName(selectedPools(written, scope, target), { objects, problems }),
      names: new Set(pools.map((pool) => workloadName(written, pool))),
      selection: { ...selection, pools, absent },
    };
  }
}

function byName(pools: readonly Pool[], renders: PoolRenders | undefined): Map<string, PoolRender> {
  const objects = new Map(renders?.objects.map((rendered) => [rendered.pool, rendered]));
  const problems = new Map(renders?.problems.map((problem) => [problem.pool, problem]));
  return new Map(
    pools.map((pool) => [
      pool.name,
      { pool, rendered: objects.get(pool.name), problem: problems.get(pool.name) },
    ]),
  );
}

function isSame(
  left: PoolRender | undefined,
  right: PoolRender | undefined,
  isStaged: boolean,
): boolean {
  const facts = (each: PoolRender | undefined): unknown =>
    each && [
      isStaged && [each.pool.labels, each.pool.entry === undefined],
      each.rendered?.object,
      each.problem?.message,
    ];
  return deepEqual(facts(left), facts(right));
}
