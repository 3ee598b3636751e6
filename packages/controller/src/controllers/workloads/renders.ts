import {
  nodePoolsNamedBy,
  type Pool,
  render,
  type RenderedObject,
  type Rendering,
  type RenderProblem,
  type Scope,
  selectedPools,
  selectsNodePools,
  type WorkloadResource,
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
export type Selection = Omit<Rendering, 'objects' | 'problems'>;

interface Rendered {
  readonly byPool: Map<string, PoolRender>;
  selection: Selection;
}

/** A resource's render, kept up to date one NodePool at a time. */
export class Renders {
  private whole: Rendered;

  /** Throws `Blocked` if nothing can be rendered. */
  constructor(
    private readonly resource: WorkloadResource,
    readonly revision: string,
    private readonly view: View,
  ) {
    this.whole = this.render(view.scope);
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
    if (!selectsNodePools(this.resource)) {
      const isNamed = nodePoolsNamedBy(this.resource).some((name) => nodePools.has(name));
      return isNamed ? this.renew() : [];
    }
    const { byPool, selection } = this.whole;
    const part = this.render(this.view.scopeOf(nodePools));
    const changed = [...nodePools].filter(
      (name) => !isSame(byPool.get(name), part.byPool.get(name), isStaged),
    );
    if (changed.length === 0) return [];

    // A problem may be a clash of two pools' names, and so may be a pool that joins.
    const hasProblem = (name: string): boolean =>
      (byPool.get(name)?.problem ?? part.byPool.get(name)?.problem) !== undefined;
    if (changed.some(hasProblem)) return this.renew();
    const isRegrouped = changed.some((name) => byPool.has(name) !== part.byPool.has(name));
    for (const name of changed) {
      const next = part.byPool.get(name);
      if (next) byPool.set(name, next);
      else byPool.delete(name);
    }
    if (!isRegrouped) return changed;

    const names = new Set(
      [...byPool.values()].map(({ rendered }) => rendered?.object.metadata?.name),
    );
    const isPlain = names.size === byPool.size && !names.has(undefined);
    if (!isPlain || byPool.size === 0 || selection.pools.length === 0)
      return [...changed, ...this.renew()];
    const absent = [
      ...(selection.absent ?? []).filter((name) => !nodePools.has(name)),
      ...(part.selection.absent ?? []).filter((name) => nodePools.has(name)),
    ];
    this.whole.selection = {
      ...selection,
      pools: [...byPool.keys()].sort(),
      absent: absent.sort(),
    };
    return changed;
  }

  private renew(): string[] {
    const before = [...this.byPool.keys()];
    this.whole = this.render(this.view.scope);
    return [...before, ...this.byPool.keys()];
  }

  private render(scope: Scope): Rendered {
    const { resource, revision, view } = this;
    const { objects, problems, ...selection } = render(resource, scope, view.target, { revision });
    const fatal = problems.find(({ pool }) => pool === undefined);
    if (fatal) throw new Blocked(describeProblem(fatal));
    const renders = new Map(objects.map((rendered) => [rendered.pool, rendered]));
    const faults = new Map(problems.map((problem) => [problem.pool, problem]));
    const byPool = new Map(
      selectedPools(resource, scope, view.target).map((pool) => [
        pool.name,
        { pool, rendered: renders.get(pool.name), problem: faults.get(pool.name) },
      ]),
    );
    const [pools, absent] = [selection.pools.toSorted(), selection.absent?.toSorted()];
    return { byPool, selection: { ...selection, pools, absent } };
  }
}

function isSame(
  left: PoolRender | undefined,
  right: PoolRender | undefined,
  isStaged: boolean,
): boolean {
  const facts = (each: PoolRender | undefined): unknown =>
    each && [isStaged && each.pool.labels, each.rendered?.object, each.problem?.message];
  return deepEqual(facts(left), facts(right));
}
