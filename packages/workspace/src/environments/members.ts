import type { ScopeEntry } from '@yurt-toolkit/core/scope';
import type { ResourceOfKind } from '@yurt-toolkit/schemas';
import type { DeclaredEnvironment } from '../project-settings.js';

export type PoolEntry = ScopeEntry<ResourceOfKind<'NodePool'>>;

/** A plain file, or the build of an overlay. */
export interface Member {
  /** Absolute. For a build, the path of its kustomization. */
  readonly path: string;
  readonly isBuild?: boolean;
  /** How far up its pools may reach. Without one, it keeps them to its own folder. */
  readonly root: string | undefined;
  /** Its pools serve every environment that has not declared its own. */
  readonly servesAll?: boolean;
  readonly pools: readonly PoolEntry[];
  /** Whether it holds a kind that runs in pools. */
  readonly usesPools: boolean;
  /** The names of the workloads that its YurtAppOverriders act on. */
  readonly subjects?: readonly string[];
  /** Whether it holds a YurtAppSet or YurtAppDaemon of that name. */
  readonly hasWorkload?: (name: string) => boolean;
}

/** The nearest NodePools of one name. There are several where files are equally near. */
export interface VisiblePool {
  readonly definitions: PoolEntry[];
  /** Whether they are meant for the environment, and not just to be seen from it. */
  readonly serves: boolean;
  readonly nearness: number;
}

export interface Environment<M extends Member> {
  readonly members: readonly M[];
  /** The pools of other environments that count here too: `supplied` for `createScope`. */
  readonly supplied: readonly PoolEntry[];
  /** Finds a pool that may or may not be meant, so that it is never called missing: `beyond`. */
  readonly beyond: (name: string) => PoolEntry | undefined;
  /** Every pool of the input, its own too, for suggestions and for going to a definition. */
  visiblePools(): Map<string, VisiblePool>;
}

export interface Placed<M extends Member = Member> {
  readonly member: M;
  /** The words of its path that name an environment. */
  readonly names: readonly string[];
  readonly declared?: DeclaredEnvironment | undefined;
}

const poolUser = /kind\W+(?:YurtApp|UnitedDeployment|PlatformAdmin|Device|YurtIngress)/;

/** The kinds are read from the text, so that a syntax error doesn't redraw the environments. */
export function usesPools(text: string): boolean {
  return poolUser.test(text);
}

export function isPool(entry: ScopeEntry): entry is PoolEntry {
  return entry.resource.kind === 'NodePool' && Boolean(entry.resource.metadata.name);
}
