// Folders are apart, unless something shows that they deploy together.
import { subjectNames } from '@yurt-toolkit/core/engine';
import { identityOf } from '@yurt-toolkit/core/kinds';
import { groupBy } from '@yurt-toolkit/core/model';
import { folderOf, lineage } from '../paths.js';
import type { Member } from './member.js';

type Group = Member[];

/** Stands for the NodePools of a folder's own, which two folders cannot both have and be one. */
const ownPools = 'own pools';

/** Merges groups of plain files in place, which leaves some empty. */
export function joinFolders(groups: readonly Group[], isNamed: (member: Member) => boolean): void {
  const holders = groups.flat().filter(({ pools }) => pools.length > 0);
  const withPools = new Set(holders.flatMap(({ path }) => lineage(folderOf(path))));
  const loose = groups.filter(([first]) => first?.file && !first.declared);
  if (loose.length < 2) return;
  joinUpwards(
    loose.filter((group) => group.some(isNamed)),
    withPools,
    () => [],
  );
  joinUpwards(referringAmong(loose), withPools, definitionsIn);
}

/** Those with resources that are checked against others than pools, and the overriders' subjects. */
function referringAmong(groups: readonly Group[]): Group[] {
  const subjects = subjectNames(groups.flat().flatMap(({ summaries }) => summaries));
  return groups.filter((group) =>
    group
      .flatMap(({ summaries }) => summaries)
      .some(
        (summary) =>
          summary.entries.some(({ resource }) => resource.kind !== 'NodePool') ||
          summary.frameworks.length > 0 ||
          (subjects.size > 0 &&
            summary.objects().some(({ resource }) => subjects.has(resource?.metadata.name ?? ''))),
      ),
  );
}

/** In each folder, the deepest first, the groups below it join, except those that share a mark. */
function joinUpwards(
  groups: readonly Group[],
  withPools: ReadonlySet<string>,
  marksOf: (group: Group) => string[],
): void {
  const below = groupBy(groups, foldersOf);
  for (const [folder, all] of [...below].sort(([left], [right]) => right.length - left.length)) {
    const hasOwnPools = (group: Group): boolean =>
      foldersOf(group).some((one) => one.length > folder.length && withPools.has(one));
    const byNames = groupBy(all, ([first]) => (first ? [first.names.join('/')] : []));
    for (const alike of [...byNames.values()].filter(({ length }) => length > 1)) {
      const [first, ...others] = withoutClashes(alike, (group) => [
        ...marksOf(group),
        ...(hasOwnPools(group) ? [ownPools] : []),
      ]);
      for (const other of others) for (const member of other.splice(0)) first?.push(member);
    }
  }
}

function foldersOf(group: Group): string[] {
  const folders = new Set(group.map(({ path }) => folderOf(path)));
  return [...new Set([...folders].flatMap(lineage))];
}

function withoutClashes(groups: readonly Group[], marksOf: (group: Group) => string[]): Group[] {
  const byMark = groupBy(groups, marksOf);
  const clashing = new Set([...byMark.values()].filter(({ length }) => length > 1).flat());
  return groups.filter((group) => !clashing.has(group));
}

/** An export from a cluster, which has a uid, defines nothing. */
function definitionsIn(group: Group): string[] {
  const objects = group.flatMap(({ summaries }) => summaries.flatMap((one) => one.objects()));
  return objects.flatMap(({ resource }) => {
    if (!resource?.metadata.name || resource.metadata.uid) return [];
    return identityOf(resource.kind, resource.metadata.name, resource.metadata.namespace);
  });
}
