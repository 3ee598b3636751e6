// Which resources meet each other. A repository holds alternatives, such as prod/ and staging/,
// that never do. So each build and each folder is an environment, and only NodePools reach further.
import { dirname } from 'node:path';
import type { ProjectSettings } from '../project-settings.js';
import type { Environment, Member, Placed } from './members.js';
import { environmentNames } from './names.js';
import { append, nearnessOf, PoolIndex } from './pools.js';

export interface EnvironmentOptions {
  /**
   * What keeps plain files apart: by default their folders; else only `names` of different
   * environments in their paths; or nothing.
   */
  readonly grouping?: 'folders' | 'names' | 'none';
  /** Files that only `nodepools` of a `.yurt.yaml` brought in, which serve nobody else. */
  readonly declaredPools?: readonly Member[];
}

/** Divides members into environments, in the order of their first members. */
export function environmentsAmong<M extends Member>(
  members: readonly M[],
  settings: ProjectSettings,
  { grouping = 'folders', declaredPools = [] }: EnvironmentOptions = {},
): Environment<M>[] {
  const names = environmentNames(members.map(({ path }) => path));
  const placed = members.map((member, index) => ({
    member,
    names: names[index] ?? [],
    declared: settings.environmentOf(member.path),
  }));
  const keyOf =
    grouping === 'folders' ? keyByFolder : keyByNames(grouping === 'none' ? [] : placed);
  const groups = new Map<unknown, Placed<M>[]>();
  for (const one of placed) append(groups, one.member.isBuild ? one : keyOf(one), one);

  if (groups.size === 1 && declaredPools.length === 0) {
    // Nothing lies outside, so no member need be asked what it holds.
    const visiblePools: Environment<M>['visiblePools'] = () =>
      new PoolIndex(placed, []).environmentOf(placed).visiblePools();
    return [{ members, supplied: [], beyond: () => undefined, visiblePools }];
  }
  const pools = new PoolIndex(placed, declaredPools);
  return withSubjects([...groups.values()]).map((group) => pools.environmentOf(group));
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

/** A folder that lacks the subject of one of its overriders joins the nearest that has it. */
function withSubjects<M extends Member>(groups: Placed<M>[][]): Placed<M>[][] {
  for (const group of groups) {
    const [first] = group;
    if (first === undefined || first.member.isBuild || first.declared) continue;
    const holds = (some: readonly Placed[], name: string): boolean =>
      some.some(({ member }) => !member.isBuild && member.hasWorkload?.(name));
    const lacking = group
      .flatMap(({ member }) => member.subjects ?? [])
      .filter((name) => !holds(group, name));
    if (lacking.length === 0) continue;
    const nearness = ([other = first]: readonly Placed[]): number =>
      nearnessOf(
        first.member.path,
        other.member.path,
        Number(other.names.join() === first.names.join()),
      );
    const [nearest] = groups
      .filter((other) => lacking.some((name) => holds(other, name)))
      .sort((left, right) => nearness(right) - nearness(left));
    nearest?.push(...group.splice(0));
  }
  return groups.filter((group) => group.length > 0);
}
