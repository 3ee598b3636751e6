import type { YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import type { Workload } from '../../../kubernetes/index.js';
import type { Finding, Path } from '../../../model/index.js';
import type { ScopeEntry } from '../scope.js';
import type { Pool } from './pools.js';

/** The objects that a resource should own. They share values with the input: copy to change. */
export interface Rendering<O = Workload> {
  /** Every pool that the resource selects, also those that a problem left without objects. */
  readonly pools: readonly string[];
  /** The pools that it names, but that do not exist. */
  readonly absent?: readonly string[];
  readonly objects: readonly RenderedObject<O>[];
  readonly problems: readonly RenderProblem[];
  /** Sentences that say what had to be assumed, or why there is nothing to render. */
  readonly notes: readonly string[];
  /** The YurtAppOverrider that was applied. */
  readonly overrider?: ScopeEntry<YurtAppOverriderV1alpha1> | undefined;
  /** Renders other pools, or the same after their NodePools changed, without reading the resource again. */
  readonly inPools?: (pools: readonly Pool[]) => PoolRenders;
}

export type PoolRenders = Pick<Rendering, 'objects' | 'problems'>;

export interface RenderedObject<O = Workload> {
  /** Absent on an object that serves all pools. */
  readonly pool?: string;
  readonly object: O;
  /** Says who set the value at a path in `object`, or who left it out. */
  readonly originOf: (path: Path) => Origin;
}

/** Why something could not be rendered. What is running for it must be left as it is. */
export interface RenderProblem extends Finding {
  /** Absent if nothing could be rendered, in which case `pools` is not known either. */
  readonly pool?: string;
  /** Set if the paths lead into this overrider, and not into the resource. */
  readonly overrider?: ScopeEntry<YurtAppOverriderV1alpha1> | undefined;
}

export interface Origin {
  readonly source: 'resource' | 'overrider' | 'controller';
  /** Where the value is written in its source; empty for what the controller adds. */
  readonly path: Path;
}

export function emptyRendering(problems: readonly RenderProblem[] = []): Rendering {
  return { pools: [], objects: [], problems, notes: [] };
}
