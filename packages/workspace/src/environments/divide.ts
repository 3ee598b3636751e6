// Which resources meet each other. A repository holds alternatives, such as prod/ and staging/,
// that never do. So each build and most folders are environments, and NodePools reach further.
import { dirname } from 'node:path';
import type { ProjectSettings } from '../project-settings.js';
import { joinFolders } from './join.js';
import type { Environment, Member, Placed } from './members.js';
import { environmentNames } from './names.js';
import { append, PoolIndex } from './pools.js';

export interface EnvironmentOptions {
  /**
   * What keeps plain files apart: by default their folders; else only `names` of different
   * environments in their paths; or nothing.
   */
  readonly grouping?: 'folders' | 'names' | 'none';
  /** Files that only `nodepools` of a `.yurt.yaml` brought in, which serve nobody else. */
  readonly declaredPools?: readonly Member[];
  /** The rest of the repository. It is in no environment, but its pools serve as if it were. */
  readonly bystanders?: readonly Member[] | undefined;
}

/** Divides members into environments, in the order of their first members. */
export function environmentsAmong<M extends Member>(
  members: readonly M[],
  settings: ProjectSettings,
  { grouping = 'folders', declaredPools = [], bystanders = [] }: EnvironmentOptions = {},
): Environment<M>[] {
  const names = environmentNames([...members, ...bystanders].map(({ path }) => path));
  const place = <Any extends Member>(member: Any, index: number): Placed<Any> => ({
    member,
    names: names[index] ?? [],
    declared: settings.environmentOf(member.path),
  });
  const placed = members.map(place);
  const keyOf =
    grouping === 'folders' ? keyByFolder : keyByNames(grouping === 'none' ? [] : placed);
  const groups = new Map<unknown, Placed<M>[]>();
  for (const one of placed) append(groups, one.member.isBuild ? one : keyOf(one), one);

  if (groups.size === 1 && declaredPools.length + bystanders.length === 0) {
    // Nothing lies outside, so no member need be asked what it holds.
    const visiblePools: Environment<M>['visiblePools'] = () =>
      new PoolIndex(placed, []).environmentOf(placed).visiblePools();
    return [{ members, supplied: [], beyond: () => undefined, visiblePools }];
  }
  const around = bystanders.map((member, index) => place(member, members.length + index));
  const pools = new PoolIndex([...placed, ...around], declaredPools);
  return joinFolders([...groups.values()]).map((group) => pools.environmentOf(group));
}

/** pools/prod.yaml and pools/staging.yaml are alternatives too. */
function keyByFolder({ member, names, declared }: Placed): unknown {
  return declared ?? [dirname(member.path), ...names].join('\0');
}

function keyByNames(all: readonly Placed[]): (one: Placed) => unknown {
  const keyOf = ({ names, declared }: Placed): unknown => declared ?? names.join('/');
  const users = all.filter(({ member }) => !member.isBuild && member.usesPools);
  const alternatives = new Set(users.map(keyOf).filter((key) => key !== ''));
  return alternatives.size > 1 ? keyOf : () => '';
}
