// Which resources meet each other. A repository holds alternatives, such as prod/ and staging/,
// that never do. So each build and each folder is an environment, and only NodePools reach further.
import { dirname, sep } from 'node:path';
import { deepEqual } from '@yurt-toolkit/core/model';
import type { ScopeEntry } from '@yurt-toolkit/core/scope';
import type { ResourceOfKind } from '@yurt-toolkit/schemas';
import { environmentNames } from './environment-names.js';
import { isWithin } from './paths.js';
import type { DeclaredEnvironment, ProjectSettings } from './project-settings.js';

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

export interface EnvironmentOptions {
  /**
   * What keeps plain files apart: by default their folders; else only `names` of different
   * environments in their paths; or nothing.
   */
  readonly grouping?: 'folders' | 'names' | 'none';
  /** Files that only `nodepools` of a `.yurt.yaml` brought in, which serve nobody else. */
  readonly declaredPools?: readonly Member[];
}

const poolUser = /kind\W+(?:YurtApp|UnitedDeployment|PlatformAdmin|Device|YurtIngress)/;

/** The kinds are read from the text, so that a syntax error doesn't redraw the environments. */
export function usesPools(text: string): boolean {
  return poolUser.test(text);
}

export function isPool(entry: ScopeEntry): entry is PoolEntry {
  return entry.resource.kind === 'NodePool' && Boolean(entry.resource.metadata.name);
}

/** Divides members into environments, in the order of their first members. */
export function environmentsAmong<M extends Member>(
  members: readonly M[],
  settings: ProjectSettings,
  { grouping = 'folders', declaredPools = [] }: EnvironmentOptions = {},
): Environment<M>[] {
  const namesOf = environmentNames(members.map(({ path }) => path));
  const placed = members.map((member) => ({
    member,
    names: namesOf(member.path),
    declared: settings.environmentOf(member.path),
  }));
  const groups = new Map<unknown, Placed<M>[]>();
  const keyOf =
    grouping === 'folders' ? keyByFolder : keyByNames(grouping === 'none' ? [] : placed);
  for (const one of placed) {
    const key = one.member.isBuild ? one : keyOf(one);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(one);
  }
  const pools = new PoolIndex(placed, declaredPools);
  return [...groups.values()].map((group) => pools.environmentOf(group));
}

interface Placed<M extends Member = Member> {
  readonly member: M;
  /** The words of its path that name an environment. */
  readonly names: readonly string[];
  readonly declared?: DeclaredEnvironment | undefined;
}

function keyByFolder({ member, declared }: Placed): unknown {
  return declared ?? dirname(member.path);
}

function keyByNames(all: readonly Placed[]): (one: Placed) => unknown {
  const keyOf = ({ names, declared }: Placed): unknown => declared ?? names.join('/');
  const users = all.filter(({ member }) => !member.isBuild && member.usesPools);
  const alternatives = new Set(users.map(keyOf).filter((key) => key !== ''));
  return alternatives.size > 1 ? keyOf : () => '';
}

class PoolIndex {
  private readonly holders: readonly Placed[];
  /** By the folder tree that their pools serve. Under `undefined` are those that serve all. */
  private readonly byReach = new Map<string | undefined, Placed[]>();
  private readonly byPool = new Map<string, [Placed, PoolEntry][]>();
  /** The names of the environments in which something runs. */
  private readonly namesInUse: ReadonlySet<string>;

  constructor(
    all: readonly Placed[],
    private readonly declaredPools: readonly Member[],
  ) {
    this.holders = all.filter(({ member }) => member.pools.length > 0);
    const users = all.filter(({ member }) => member.usesPools);
    const inUse = new Set(users.flatMap(({ member }) => lineage(member)));
    this.namesInUse = new Set(users.flatMap(({ names }) => names));
    for (const holder of this.holders) {
      const { member } = holder;
      for (const pool of member.pools) append(this.byPool, nameOf(pool), [holder, pool]);
      const isPrivate = member.root === undefined || (member.isBuild && member.usesPools);
      // Pools serve the smallest tree around them in which something runs in pools.
      const reach = lineage(member).find((tree) => inUse.has(tree));
      if (member.servesAll) append(this.byReach, undefined, holder);
      else if (!isPrivate) append(this.byReach, reach, holder);
    }
  }

  environmentOf<M extends Member>(group: readonly Placed<M>[]): Environment<M> {
    const members = group.map(({ member }) => member);
    const [first] = group;
    const from = dirname(first?.member.path ?? '');
    const own = new Set<Member>(members);
    const serving = new Set([...this.serving(group)].filter((member) => !own.has(member)));
    const nearest = (holders: Iterable<Member>): Map<string, VisiblePool> =>
      nearestPools(holders, (holder) => {
        const rank = own.has(holder) ? 2 : Number(serving.has(holder));
        return { serves: rank > 0, nearness: nearnessOf(from, dirname(holder.path), rank) };
      });

    const served = nearest(serving);
    // Pools of one name that differ belong to alternatives, and it is unknown which is meant here.
    const isClear = [...served.values()].every(({ definitions }) => areAlike(definitions));
    const mayBeMeant = ([holder]: [Placed, PoolEntry]): boolean =>
      first !== undefined && !this.isApart(holder, first);
    return {
      members,
      supplied: isClear ? [...served.values()].flatMap(({ definitions }) => definitions) : [],
      beyond: (name) =>
        served.get(name)?.definitions[0] ?? this.byPool.get(name)?.find(mayBeMeant)?.[1],
      visiblePools: () => {
        const rooted = this.holders.map(({ member }) => member).filter(({ root }) => root);
        return nearest(new Set([...members, ...serving, ...rooted]));
      },
    };
  }

  private *serving(group: readonly Placed[]): Generator<Member> {
    const [first] = group;
    if (first === undefined) return;
    const { declared, member } = first;
    if (declared !== undefined) {
      for (const holder of this.holders) if (holder.declared === declared) yield holder.member;
      for (const holder of [...this.holders.map((one) => one.member), ...this.declaredPools]) {
        if (declared.nodepools.some((path) => isWithin(path, holder.path))) yield holder;
      }
      if (declared.nodepools.length > 0) return;
    }
    if (member.root === undefined) return;
    const trees = new Set(group.flatMap((one) => lineage(one.member)));
    for (const tree of [undefined, ...trees]) {
      for (const holder of this.byReach.get(tree) ?? []) {
        if (holder.member.servesAll || !this.isForAnother(holder, first)) yield holder.member;
      }
    }
  }

  private isForAnother(holder: Placed, user: Placed): boolean {
    if (holder.declared && holder.declared !== user.declared) return true;
    const isOthers = (name: string): boolean =>
      this.namesInUse.has(name) && !user.names.includes(name);
    return user.names.length > 0 && holder.names.some(isOthers);
  }

  /** Whether a pool that does not serve the user is surely another environment's. */
  private isApart(holder: Placed, user: Placed): boolean {
    const { root, isBuild, usesPools: isSelfContained } = holder.member;
    if (root === undefined || (user.declared?.nodepools.length ?? 0) > 0) return true;
    return this.isForAnother(holder, user) || (isBuild === true && isSelfContained);
  }
}

function nearestPools(
  holders: Iterable<Member>,
  rate: (holder: Member) => Omit<VisiblePool, 'definitions'>,
): Map<string, VisiblePool> {
  const visible = new Map<string, VisiblePool>();
  for (const holder of holders) {
    const rating = rate(holder);
    for (const pool of holder.pools) {
      const best = visible.get(nameOf(pool));
      if (best?.nearness === rating.nearness) best.definitions.push(pool);
      else if (!best || best.nearness < rating.nearness) {
        visible.set(nameOf(pool), { ...rating, definitions: [pool] });
      }
    }
  }
  return visible;
}

function areAlike([first, ...others]: readonly PoolEntry[]): boolean {
  const labelsOf = (pool?: PoolEntry): unknown => pool?.resource.metadata.labels;
  return others.every((other) => deepEqual(labelsOf(other), labelsOf(first)));
}

/** Its folder and those above it, up to its root. */
function lineage({ path, root }: Member): string[] {
  let folder = dirname(path);
  const folders = [folder];
  while (root !== undefined && folder.length > root.length)
    folders.push((folder = dirname(folder)));
  return folders;
}

/** The rank counts first, then the deeper common ancestor, then the fewer steps down from it. */
function nearnessOf(from: string, to: string, rank: number): number {
  const deepest = 1000;
  const [fromSteps, toSteps] = [from.split(sep), to.split(sep)];
  const parting = toSteps.findIndex((step, depth) => step !== fromSteps[depth]);
  const shared = parting === -1 ? toSteps.length : parting;
  return (rank * deepest + shared) * deepest - toSteps.length;
}

function nameOf({ resource }: PoolEntry): string {
  return resource.metadata.name ?? '';
}

function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key) ?? [];
  map.set(key, values);
  values.push(value);
}
