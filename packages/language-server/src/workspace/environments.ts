// Which resources meet each other. A repository holds alternatives, such as prod/ and staging/,
// that never do, so each folder is an environment of its own, and only NodePools reach further.
import { dirname, sep } from 'node:path';
import { createScope, type Scope, type ScopeEntry } from '@yurt-toolkit/core/scope';
import { Definitions } from '@yurt-toolkit/core/validate';
import type { ResourceOfKind } from '@yurt-toolkit/schemas';
import { isWithin } from './files.js';
import type { FileSummary } from './summary.js';

export type PoolEntry = ScopeEntry<ResourceOfKind<'NodePool'>>;

export interface Folder {
  readonly path: string;
  /** The workspace folder that holds it. Without one, it keeps its pools to itself. */
  readonly root: string | undefined;
  readonly files: Map<string, FileSummary>;
}

/** The nearest NodePools of one name. There are several where folders are equally near. */
export interface VisiblePool {
  readonly definitions: PoolEntry[];
  /** Whether they are meant for the environment, and not just to be seen from it. */
  readonly serves: boolean;
  readonly nearness: number;
}

export interface Environment {
  /**
   * What the rules judge by. A name finds any visible pool, but only the pools that serve the
   * folder are listed, so that no other makes a name count as missing or a selector as unmatched.
   */
  readonly scope: Scope;
  /** For previews and suggestions: the same, but it lists every visible pool if none serves. */
  readonly generousScope: Scope;
  readonly pools: ReadonlyMap<string, VisiblePool>;
  /** Where the folder first defines each object. */
  readonly definitions: Definitions;
}

interface PoolFolder {
  readonly folder: Folder;
  readonly pools: readonly PoolEntry[];
  /** The folder tree that its pools serve. Undefined means the whole workspace. */
  readonly reach: string | undefined;
}

/** The environments of one state of the workspace, each worked out when it is first asked for. */
export class Environments {
  private readonly known = new Map<string, Environment>();
  private readonly poolFolders: readonly PoolFolder[];

  constructor(private readonly folders: ReadonlyMap<string, Folder>) {
    const inUse = treesThatUsePools(folders.values());
    this.poolFolders = [...folders.values()]
      .map((folder) => ({ folder, pools: entriesIn(folder).filter(isPool) }))
      .filter(({ pools }) => pools.length > 0)
      .map((holder) => ({
        ...holder,
        reach: lineage(holder.folder).find((tree) => inUse.has(tree)),
      }))
      .sort((left, right) => (left.folder.path < right.folder.path ? -1 : 1));
  }

  of(path: string, root: string | undefined): Environment {
    const folder = this.folders.get(path) ?? { path, root, files: new Map() };
    const environment = this.known.get(path) ?? this.create(folder);
    this.known.set(path, environment);
    return environment;
  }

  private create(folder: Folder): Environment {
    const pools = this.poolsVisibleFrom(folder);
    const visible = [...pools.values()];
    const serving = visible.filter(({ serves }) => serves);
    const own = entriesIn(folder).filter((entry) => !isPool(entry));
    const local = [...own, ...overriderSubjects(folder, own)];
    const scopeWith = (listed: readonly VisiblePool[]): Scope =>
      createScope([...listed.flatMap(({ definitions }) => definitions), ...local]);

    const everything = scopeWith(visible);
    const listing = serving.length === visible.length ? everything : scopeWith(serving);
    const scope: Scope = { ...everything, all: (kind) => listing.all(kind) };
    const definitions = new Definitions();
    for (const { objects } of summariesIn(folder)) {
      for (const object of objects) definitions.record(object);
    }
    return { scope, generousScope: serving.length > 0 ? scope : everything, pools, definitions };
  }

  private poolsVisibleFrom(from: Folder): Map<string, VisiblePool> {
    const visible = new Map<string, VisiblePool>();
    for (const { folder, pools, reach } of this.poolFolders) {
      const isOwn = folder.path === from.path;
      if (!isOwn && folder.root === undefined) continue;
      const isReached =
        from.root !== undefined && (reach === undefined || isWithin(reach, from.path));
      const serves = isOwn || isReached;
      const nearness = nearnessOf(from.path, folder.path, serves);
      for (const pool of pools) {
        const name = pool.resource.metadata.name ?? '';
        const best = visible.get(name);
        if (best?.nearness === nearness) best.definitions.push(pool);
        else if (!best || best.nearness < nearness) {
          visible.set(name, { definitions: [pool], serves, nearness });
        }
      }
    }
    return visible;
  }
}

/** A folder's pools serve the smallest tree around it in which something runs in pools. */
function treesThatUsePools(folders: Iterable<Folder>): Set<string> {
  const users = [...folders].filter(({ files }) =>
    [...files.values()].some((file) => file.usesPools),
  );
  return new Set(users.flatMap(lineage));
}

/** The folder and those above it, up to its workspace folder. */
function lineage({ path, root }: Folder): string[] {
  const folders = [path];
  for (let folder = path; root !== undefined && folder.length > root.length;) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}

/** Serving counts first, then the deeper common ancestor, then the fewer steps down from it. */
function nearnessOf(from: string, to: string, serves: boolean): number {
  const deepest = 1000;
  const [fromSteps, toSteps] = [from.split(sep), to.split(sep)];
  const parting = toSteps.findIndex((step, depth) => step !== fromSteps[depth]);
  const shared = parting === -1 ? toSteps.length : parting;
  return ((serves ? deepest : 0) + shared) * deepest - toSteps.length;
}

/** In the order in which `validate` reads them, which decides which of two is the duplicate. */
function summariesIn({ files }: Folder): FileSummary[] {
  return [...files].sort(([left], [right]) => (left < right ? -1 : 1)).map(([, file]) => file);
}

function entriesIn(folder: Folder): ScopeEntry[] {
  return summariesIn(folder).flatMap(({ entries }) => entries);
}

function isPool(entry: ScopeEntry): entry is PoolEntry {
  return entry.resource.kind === 'NodePool' && Boolean(entry.resource.metadata.name);
}

/** As in `validate`, a workload is in scope only if an overrider names it. */
function overriderSubjects(folder: Folder, entries: readonly ScopeEntry[]): ScopeEntry[] {
  const names = new Set(
    entries.flatMap(({ resource }) =>
      resource.kind === 'YurtAppOverrider' ? [resource.subject.name] : [],
    ),
  );
  if (names.size === 0) return [];
  const isNamed = ({ resource }: Partial<ScopeEntry>): boolean =>
    names.has(resource?.metadata.name ?? '');
  return summariesIn(folder)
    .filter(({ objects }) => objects.some(isNamed))
    .flatMap((summary) => summary.workloads().filter(isNamed));
}
