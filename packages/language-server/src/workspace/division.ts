// Hands the workspace to `environmentsAmong`, which also divides the input of `validate`.
import { dirname, resolve, sep } from 'node:path';
import {
  type Environment as Group,
  environmentsAmong,
  identitiesOf,
  kustomizationIn,
  type Member,
  type PoolEntry,
  type ProjectSettings,
  subjectsAmong,
} from '@yurt-toolkit/workspace';
import { isOnDisk } from './files.js';
import type { OverlayView } from './overlays/overlay-view.js';
import type { FileSummary } from './summary.js';

/** One state of the workspace. */
export interface Contents {
  readonly project: ProjectSettings;
  readonly summaries: ReadonlyMap<string, FileSummary>;
  /** The files that stand alone. */
  readonly plain: ReadonlySet<string>;
  readonly overlays: readonly OverlayView[];
  /** Without a workspace folder, a folder keeps its pools to itself. */
  rootOf(folder: string): string | undefined;
  /** The files at a path that `nodepools` names, each with its pools. */
  declaredAt(path: string): [file: string, pools: readonly PoolEntry[]][];
}

export interface KeyedMember extends Member {
  /** A plain file, or an overlay's key. */
  readonly key: string;
  /** Its pools are as they were written, and kustomize may yet rename or relabel them. */
  readonly isUnbuilt?: boolean;
}

/** Which files meet. Most edits change nothing about that, so it outlives them. */
export class Division {
  private readonly groups = new Map<string, Group<KeyedMember>>();
  private readonly unbuiltPools: ReadonlySet<PoolEntry>;

  private constructor(
    private readonly project: ProjectSettings,
    private readonly members: readonly KeyedMember[],
    private readonly declaredPools: readonly KeyedMember[],
  ) {
    for (const group of environmentsAmong(members, project, { declaredPools })) {
      for (const { key } of group.members) this.groups.set(key, group);
    }
    const unbuilt = [...members, ...declaredPools].filter(({ isUnbuilt }) => isUnbuilt);
    this.unbuiltPools = new Set(unbuilt.flatMap(({ pools }) => pools));
  }

  /** Gives `previous` if that still fits. */
  static of(contents: Contents, previous?: Division): Division {
    const members = [
      ...[...contents.plain].map((file) => fileMember(file, contents)),
      ...contents.overlays.map((view) => overlayMember(view, contents)),
    ].sort((left, right) => (left.path < right.path ? -1 : 1));
    const declared = declaredMembers(members, contents);
    const fits =
      previous?.project === contents.project &&
      areSame(previous.members, members) &&
      areSame(previous.declaredPools, declared);
    return fits ? previous : new Division(contents.project, members, declared);
  }

  groupOf(key: string): Group<KeyedMember> | undefined {
    return this.groups.get(key);
  }

  isUnbuilt(pool: PoolEntry): boolean {
    return this.unbuiltPools.has(pool);
  }
}

function fileMember(file: string, contents: Contents): KeyedMember {
  const {
    pools = [],
    usesPools = false,
    hasPeers = false,
    entries = [],
    objects = [],
  } = contents.summaries.get(file) ?? {};
  return {
    key: file,
    // A document with no place on disk is a folder of its own.
    path: isOnDisk(file) ? file : resolve(sep, encodeURIComponent(file), 'document'),
    root: isOnDisk(file) ? contents.rootOf(dirname(file)) : undefined,
    pools,
    usesPools,
    subjects: subjectsAmong(entries),
    hasPeers,
    defines: identitiesOf(objects),
  };
}

function overlayMember(view: OverlayView, contents: Contents): KeyedMember {
  const path = view.outcome.overlay.node.file;
  const summaries = summariesOfOverlay(view, contents);
  return {
    key: view.key,
    path,
    root: contents.rootOf(dirname(path)),
    isBuild: true,
    isUnbuilt: view.built === undefined,
    pools: view.builtPools ?? summaries.flatMap(({ pools }) => pools),
    usesPools: summaries.some(({ usesPools }) => usesPools),
  };
}

/** Its build or, for want of one, its resources as they were written. */
export function summariesOfOverlay(view: OverlayView, { summaries }: Contents): FileSummary[] {
  if (view.built) return [view.built];
  return view.resourceFiles.flatMap((file) => summaries.get(file) ?? []);
}

/** The pools that a `.yurt.yaml` names, unless a member has them already. */
function declaredMembers(members: readonly KeyedMember[], contents: Contents): KeyedMember[] {
  const { project, plain, summaries, overlays } = contents;
  const declared = new Set(members.flatMap(({ path }) => project.environmentOf(path) ?? []));
  return [...new Set([...declared].flatMap(({ nodepools }) => nodepools))].flatMap((named) => {
    const kustomization = kustomizationIn(named);
    if (overlays.some(({ outcome }) => outcome.overlay.node.file === kustomization)) return [];
    const isUnbuilt = kustomization !== undefined;
    return contents
      .declaredAt(named)
      .filter(([path]) => !(plain.has(path) && summaries.has(path)))
      .map(([path, pools]) => ({
        key: path,
        path,
        root: undefined,
        pools,
        usesPools: false,
        isUnbuilt,
      }));
  });
}

function areSame(left: readonly KeyedMember[], right: readonly KeyedMember[]): boolean {
  const isSame = (one: KeyedMember, other?: KeyedMember): boolean =>
    one.key === other?.key &&
    one.root === other.root &&
    one.usesPools === other.usesPools &&
    one.hasPeers === other.hasPeers &&
    one.isUnbuilt === other.isUnbuilt &&
    hasSameItems(one.pools, other.pools) &&
    hasSameItems(one.subjects, other.subjects) &&
    hasSameItems(one.defines, other.defines);
  return left.length === right.length && left.every((one, index) => isSame(one, right[index]));
}

function hasSameItems(left: readonly unknown[] = [], right: readonly unknown[] = []): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}
