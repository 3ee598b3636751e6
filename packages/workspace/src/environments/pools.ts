import { basename, dirname, sep } from 'node:path';
import { deepEqual } from '@yurt-toolkit/core/model';
import { isWithin } from '../paths.js';
import {
  type Environment,
  lineage,
  type Member,
  type Placed,
  type PoolEntry,
  type VisiblePool,
} from './members.js';

/** Which NodePools serve which environment. */
export class PoolIndex {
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
    // infrastructure/prod and apps/prod are parts of one whole.
    const folderOf = ({ member }: Placed): string => basename(dirname(member.path));
    const isNamesake = holder.names.length > 0 && folderOf(holder) === folderOf(user);
    return this.isForAnother(holder, user) || (isBuild === true && isSelfContained && !isNamesake);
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

/** The rank counts first, then the deeper common ancestor, then the fewer steps down from it. */
export function nearnessOf(from: string, to: string, rank: number): number {
  const deepest = 1000;
  const [fromSteps, toSteps] = [from.split(sep), to.split(sep)];
  const parting = toSteps.findIndex((step, depth) => step !== fromSteps[depth]);
  const shared = parting === -1 ? toSteps.length : parting;
  return (rank * deepest + shared) * deepest - toSteps.length;
}

function nameOf({ resource }: PoolEntry): string {
  return resource.metadata.name ?? '';
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key) ?? [];
  map.set(key, values);
  values.push(value);
}
