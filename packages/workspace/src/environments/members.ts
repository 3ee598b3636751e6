import { dirname } from 'node:path';
import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { identityOf, type ScopeEntry } from '@yurt-toolkit/core/kinds';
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
  /** Whether it holds something that is checked against resources other than pools. */
  readonly hasPeers?: boolean;
  /** The identities of its resources. */
  readonly defines?: readonly string[];
  /** It was asked for by name, as are files that are applied together. */
  readonly isNamed?: boolean;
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

const peer =
  /kind\W+(?:Device|PlatformAdmin|YurtStaticSet|YurtIngress)|raven\.openyurt\.io|platformadmin-framework/;

export function hasPeers(text: string): boolean {
  return peer.test(text);
}

/** An export from a cluster, which has a uid, defines nothing. */
export function identitiesOf(objects: readonly PlacedObject[]): string[] {
  return objects.flatMap(({ resource }) => {
    if (!resource?.metadata.name || resource.metadata.uid) return [];
    return identityOf(resource.kind, resource.metadata.name, resource.metadata.namespace);
  });
}

/** The names of the workloads that overriders act on. */
export function subjectsAmong(entries: readonly ScopeEntry[]): string[] {
  return entries.flatMap(({ resource }) =>
    resource.kind === 'YurtAppOverrider' ? resource.subject.name : [],
  );
}

/** Its folder and those above it, up to its root. */
export function lineage({ path, root }: Member): string[] {
  let folder = dirname(path);
  const folders = [folder];
  while (root !== undefined && folder.length > root.length)
    folders.push((folder = dirname(folder)));
  return folders;
}

export function isPool(entry: ScopeEntry): entry is PoolEntry {
  return entry.resource.kind === 'NodePool' && Boolean(entry.resource.metadata.name);
}
