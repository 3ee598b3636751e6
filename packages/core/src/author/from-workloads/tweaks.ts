// The tweaks that make each pool's workload of one template.
import type { Workload } from '../../kinds/index.js';
import { type Fields, withFields } from '../../kinds/shared/conversion/fields.js';
import { replicasPath } from '../../kinds/shared/render/keys.js';
import { formatPointer, shapeOf, withValue } from '../../kubernetes/index.js';
import type { ValueMove } from '../../migrate/draft.js';
import { type Patch, patchesBetween } from '../../migrate/sets/json-patches.js';
import { withSafeOrder } from '../../migrate/sets/quirks.js';
import { changedImages } from '../../migrate/sets/workloads.js';
import { stated } from '../../migrate/values.js';
import { groupBy, type Path, startsWith } from '../../model/index.js';

/** A difference from the template that can be applied with or without any other. */
interface Difference {
  readonly replicas?: number;
  readonly images?: readonly { name: unknown; image: unknown; path: Path }[];
  readonly patches?: readonly Patch[];
}

interface Site {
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
    return { pool, difference: differenceOf(template, ordered as Workload) };
  });
  const shifting = shiftingLists(whole.flatMap(({ difference }) => difference.patches ?? []));
  const sites = whole.map(({ pool, difference }) => ({
    pool,
    differences: split(difference, shifting),
  }));
  return [byDifference(sites), byPool(sites)];
}

function differenceOf(template: Workload, workload: Workload): Difference {
  const { replicas } = workload.spec ?? {};
  let base = withValue(template, replicasPath, replicas);
  // Only a patch has its placeholders replaced.
  const images = changedImages(template, workload).filter(
    ({ image }) => typeof image === 'string' && !image.includes('{{'),
  );
  for (const { old, image } of images) base = withValue(base, old.path, image);
  const isScaled = (replicas ?? 1) !== (template.spec?.replicas ?? 1);
  return {
    ...(isScaled && { replicas: replicas ?? 1 }),
    images: images.map(({ name, image, path }) => ({ name, image, path })),
    patches: patchesBetween(base, workload),
  };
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
  return JSON.stringify(tweakOf([], differences).tweaks);
}

/** Each difference is written once, with all the pools that have it. */
function byDifference(sites: readonly Site[]): NewTweak[] {
  const all = sites.flatMap(({ pool, differences }) =>
    differences.map((difference) => ({ pool, difference })),
  );
  const alike = [...groupBy(all, ({ difference }) => [keyOf([difference])]).values()].map(
    (group) => ({ pools: group.map(({ pool }) => pool), first: group.slice(0, 1) }),
  );
  return [...groupBy(alike, ({ pools }) => [pools.join()]).values()]
    .map((group) => {
      const differences = group.flatMap(({ first }) => first.map(({ difference }) => difference));
      return tweakOf(group[0]?.pools ?? [], differences);
    })
    .sort((a, b) => b.pools.length - a.pools.length);
}

/** Each pool has one tweak, which it shares with those that are just like it. */
function byPool(sites: readonly Site[]): NewTweak[] {
  const differing = sites.filter(({ differences }) => differences.length > 0);
  return [...groupBy(differing, ({ differences }) => [keyOf(differences)]).values()].map((group) =>
    tweakOf(
      group.map(({ pool }) => pool),
      group[0]?.differences ?? [],
    ),
  );
}

function tweakOf(pools: readonly string[], differences: readonly Difference[]): NewTweak {
  const replicas = differences.find((one) => one.replicas !== undefined)?.replicas;
  const images = differences.flatMap((one) => one.images ?? []);
  const patches = differences.flatMap((one) => one.patches ?? []);
  const tweaks = stated({
    replicas,
    containerImages: images.map(({ name, image }) => ({ name, targetImage: image })),
    patches: patches.map(({ operation, steps, value }) =>
      withFields({ operation, path: formatPointer(steps) }, { value }),
    ),
  });
  const moves = [
    ...(replicas === undefined ? [] : [{ from: replicasPath, to: ['replicas'] }]),
    ...images.map(({ path }, at) => ({ from: path, to: ['containerImages', at, 'targetImage'] })),
    ...patches.flatMap(({ operation, path }, at) =>
      operation === 'remove' ? [] : [{ from: path, to: ['patches', at, 'value'] }],
    ),
  ];
  return { pools, tweaks, moves };
}
