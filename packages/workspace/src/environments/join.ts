// Folders are apart, unless something shows that they are parts of one environment.
import { lineage, type Member, type Placed } from './members.js';
import { append, nearnessOf } from './pools.js';

type Group<M extends Member = Member> = Placed<M>[];

/** Merges groups of plain files, which keep the order of their first members. */
export function joinFolders<M extends Member>(groups: Group<M>[]): Group<M>[] {
  for (const alike of byHome(groups)) {
    merge(alike.filter((group) => group.some(({ member }) => member.isNamed)));
    const peers = alike.filter((group) => group.some(({ member }) => member.hasPeers));
    if (peers.length > 1 && !areAlternatives(peers)) merge(peers);
  }
  joinSubjects(groups);
  return groups.filter((group) => group.length > 0);
}

function mayJoin({ member, declared }: Placed): boolean {
  return !member.isBuild && declared === undefined;
}

function merge([first, ...others]: readonly Group[]): void {
  for (const other of others) for (const one of other.splice(0)) first?.push(one);
}

/** The groups that have the same names, and the same smallest tree with NodePools around them. */
function byHome<M extends Member>(groups: readonly Group<M>[]): Iterable<Group<M>[]> {
  const holders = groups.flat().filter(({ member }) => member.pools.length > 0);
  const withPools = new Set(holders.flatMap(({ member }) => lineage(member)));
  const homes = new Map<string, Group<M>[]>();
  for (const group of groups) {
    const [first] = group;
    if (first?.member.root === undefined || !mayJoin(first)) continue;
    const home = lineage(first.member).find((tree) => withPools.has(tree)) ?? first.member.root;
    append(homes, [home, ...first.names].join('\0'), group);
  }
  return homes.values();
}

/** Whether two of them define the same object. */
function areAlternatives(groups: readonly Group[]): boolean {
  const all = groups.flatMap((group) => [...new Set(definitionsIn(group))]);
  return new Set(all).size < all.length;
}

function definitionsIn(group: Group): string[] {
  return group.flatMap(({ member }) => (member.isBuild ? [] : (member.defines ?? [])));
}

/** A folder that lacks the subject of one of its overriders joins the nearest that has it. */
function joinSubjects(groups: readonly Group[]): void {
  const workloads = new Map<Group, ReadonlySet<string>>();
  const holds = (group: Group, name: string): boolean => {
    const names = workloads.get(group) ?? workloadNamesIn(group);
    workloads.set(group, names);
    return names.has(name);
  };
  for (const group of groups) {
    const [first] = group;
    if (first === undefined || !mayJoin(first)) continue;
    const lacking = group
      .flatMap(({ member }) => member.subjects ?? [])
      .filter((name) => !holds(group, name));
    if (lacking.length === 0) continue;
    const nearness = ([other = first]: Group): number => {
      const hasSameNames = other.names.join() === first.names.join();
      return nearnessOf(first.member.path, other.member.path, Number(hasSameNames));
    };
    const [nearest] = groups
      .filter((other) => lacking.some((name) => holds(other, name)))
      .sort((left, right) => nearness(right) - nearness(left));
    if (nearest === undefined) continue;
    merge([nearest, group]);
    workloads.delete(nearest);
    workloads.delete(group);
  }
}

function workloadNamesIn(group: Group): Set<string> {
  const workloads = definitionsIn(group).filter((key) => /^YurtApp(Set|Daemon)\//.test(key));
  return new Set(workloads.map((key) => key.slice(key.lastIndexOf('/') + 1)));
}
