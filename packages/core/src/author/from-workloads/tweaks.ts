// The tweaks that make each pool's workload of one template.
import type { Workload } from '../../kinds/index.js';
import type { Fields } from '../../kinds/shared/conversion/fields.js';
import { formatPointer, shapeOf } from '../../kubernetes/index.js';
import type { ValueMove } from '../../migrate/draft.js';
import {
  type Difference,
  differenceOf,
  type Patch,
  tweaksFor,
} from '../../migrate/sets/difference.js';
import { withSafeOrder } from '../../migrate/sets/quirks.js';
import type { Image } from '../../migrate/sets/workloads.js';
import { getOrMake, groupBy, type Path, startsWith } from '../../model/index.js';

/** Each of its differences can be applied with or without any other. */
interface PoolDifferences {
  readonly pool: string;
  readonly differences: readonly Difference[];
}

export interface NewTweak {
  readonly pools: readonly string[];
  readonly tweaks: Fields;
  /** From the workload of its first pool, into `tweaks`. */
  readonly moves: readonly ValueMove[];
}

/** Two ways to group the same differences. Either may need fewer tweaks. */
export function tweakChoices(
  template: Workload,
  wanted: ReadonlyMap<string, Workload>,
  keepsOldFields: boolean,
): NewTweak[][] {
  const whole = [...wanted].map(([pool, workload]) => {
    const ordered = keepsOldFields
      ? withSafeOrder(template, workload, shapeOf(template))
      : workload;
    const { replicas = 1 } = workload.spec ?? {};
    const scaling = replicas === (template.spec?.replicas ?? 1) ? {} : { replicas };
    const others = differenceOf(template, ordered as Workload, hasNoPlaceholder);
    return { pool, difference: { ...scaling, ...others } };
  });
  const shifting = shiftingLists(whole.flatMap(({ difference }) => difference.patches ?? []));
  const pools = whole.map(({ pool, difference }) => ({
    pool,
    differences: split(difference, shifting),
  }));
  return [byDifference(pools), byPool(pools)];
}

/** Only a patch has its placeholders replaced. */
function hasNoPlaceholder({ image }: Image): boolean {
  return typeof image === 'string' && !image.includes('{{');
}

/** The lists in which some pool moves the template's items, outermost first. */
function shiftingLists(patches: readonly Patch[]): Path[] {
  const lists = patches
    .filter(({ operation, steps }) => operation !== 'replace' && typeof steps.at(-1) === 'number')
    .map(({ steps }) => steps.slice(0, -1));
  const distinct = new Map(lists.map((list) => [formatPointer(list), list]));
  return [...distinct.values()].sort((a, b) => a.length - b.length);
}

/** Patches that depend on each other's order stay together. */
function split(
  { replicas, images = [], patches = [] }: Difference,
  shifting: readonly Path[],
): Difference[] {
  const units = groupBy(patches, ({ steps }) => [
    formatPointer(shifting.find((list) => startsWith(steps, list)) ?? steps),
  ]);
  return [
    ...(replicas === undefined ? [] : [{ replicas }]),
    ...images.map((image) => ({ images: [image] })),
    ...[...units.values()].map((unit) => ({ patches: unit })),
  ];
}

function keyOf(differences: readonly Difference[]): string {
  return JSON.stringify(tweaksFor(differences).tweaks);
}

/** Each difference is written once, with all the pools that have it. */
function byDifference(all: readonly PoolDifferences[]): NewTweak[] {
  const alike = new Map<string, { difference: Difference; pools: string[] }>();
  for (const { pool, differences } of all) {
    for (const difference of differences) {
      getOrMake(alike, keyOf([difference]), () => ({ difference, pools: [] })).pools.push(pool);
    }
  }
  const groups = groupBy(alike.values(), ({ pools }) => [pools.join()]);
  return Array.from(groups.values(), (group) => ({
    pools: group[0].pools,
    ...tweaksFor(group.map(({ difference }) => difference)),
  })).sort((a, b) => b.pools.length - a.pools.length);
}

/** Each pool has one tweak, which it shares with those that are just like it. */
function byPool(all: readonly PoolDifferences[]): NewTweak[] {
  const differing = all.filter(({ differences }) => differences.length > 0);
  const groups = groupBy(differing, ({ differences }) => [keyOf(differences)]);
  return Array.from(groups.values(), (group) => ({
    pools: group.map(({ pool }) => pool),
    ...tweaksFor(group[0].differences),
  }));
}
