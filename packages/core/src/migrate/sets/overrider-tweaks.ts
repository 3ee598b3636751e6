import type { YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import type { Workload } from '../../kinds/index.js';
import { type Fields, withFields } from '../../kinds/shared/conversion/fields.js';
import { placeholders, substitute } from '../../kinds/shared/render/placeholders.js';
import { formatPointer } from '../../kubernetes/index.js';
import { type Path, quote } from '../../model/index.js';
import { type Job, refusal, type Remark, type ValueMove } from '../draft.js';
import { stated } from '../values.js';
import type { Tweak } from './computed-tweaks.js';
import type { PoolPair } from './pool-pairs.js';
import { imagesOf } from './workloads.js';

type Entry = YurtAppOverriderV1alpha1['entries'][number];
type Item = NonNullable<Entry['items']>[number];

const source = 'overrider';

function isFor({ pools }: Entry, name: string): boolean {
  return (pools.includes('*') || pools.includes(name)) && !pools.includes(`-${name}`);
}

function isExclusion(name: string): boolean {
  return name.startsWith('-');
}

/** A set's other pools can be listed. A daemon's cannot, since more may come. */
export function exclusionsFromDaemon({ entries }: YurtAppOverriderV1alpha1): Remark[] {
  return entries.flatMap(({ pools }, index) =>
    pools.flatMap((name, place) => {
      if (!isExclusion(name) || !pools.includes('*')) return [];
      const message = `A tweak cannot leave out a pool by name, as ${quote(name)} is meant to. List the pools that the entry is for, or give the others a label and select them by it afterwards.`;
      return [refusal({ source, path: ['entries', index, 'pools', place] }, message)];
    }),
  );
}

/** The pools whose replicas an item of the overrider sets. */
export function scaledBy({ overrider }: Job, pairs: readonly PoolPair[]): Set<PoolPair> {
  const scaling = overrider?.entries.filter(({ items }) =>
    items?.some(({ replicas }) => replicas !== undefined),
  );
  return new Set(pairs.filter(({ before }) => scaling?.some((entry) => isFor(entry, before.name))));
}

/** A tweak for each entry, which says the same in the same order. */
export function overriderTweaks(
  { entries }: YurtAppOverriderV1alpha1,
  pairs: readonly PoolPair[],
  template: Workload,
): Tweak[] {
  const nodePools = new Map(pairs.map(({ before, after }) => [before.name, after.name]));
  const patched: string[] = [];
  return entries.map((entry, index) => {
    const at = ['entries', index];
    const choice = choiceOf(entry, nodePools);
    const { value: tweaks, moves } = tweaksOf(entry, at, template, patched);
    patched.push(...(entry.patches ?? []).map(({ path }) => path));
    const chosen: ValueMove = { source, from: [...at, 'pools'], to: Object.keys(choice) };
    const whole: ValueMove = { source, from: at, to: [] };
    return { value: { ...choice, tweaks }, moves: [whole, chosen, ...moves] };
  });
}

/** `nodePools` gives the NodePool of each of the subject's pools. */
function choiceOf(entry: Entry, nodePools: ReadonlyMap<string, string>): Fields {
  const isForAll = entry.pools.includes('*');
  if (isForAll && !entry.pools.some(isExclusion)) return { nodepoolSelector: {} };
  const names = isForAll ? [...nodePools.keys()] : entry.pools.filter((name) => !isExclusion(name));
  return {
    pools: names.filter((name) => isFor(entry, name)).map((name) => nodePools.get(name) ?? name),
  };
}

function tweaksOf(entry: Entry, at: Path, template: Workload, patched: readonly string[]): Tweak {
  const moves: ValueMove[] = [];
  const addMove = (from: Path, ...to: Path): void => {
    moves.push({ source, from: [...at, ...from], to: ['tweaks', ...to] });
  };
  const addComments = (from: Path, ...to: Path): void => {
    moves.push({ source, from: [...at, ...from], to: ['tweaks', ...to], commentsOnly: true });
  };
  let replicas: number | undefined;
  const images: Fields[] = [];
  const patches: Fields[] = [];
  for (const [place, item] of (entry.items ?? []).entries()) {
    const from = ['items', place];
    const late = asPatch(item, template);
    // Replicas and images are set before the patches of every tweak, even earlier ones.
    if (late && patched.some((earlier) => `${late.path}/`.startsWith(`${earlier}/`))) {
      addMove(from, 'patches', patches.length);
      patches.push(late);
    } else if (item.replicas !== undefined) {
      addMove([...from, 'replicas'], 'replicas');
      addComments(from, 'replicas');
      replicas = item.replicas;
    } else if (item.image !== undefined) {
      const to = ['containerImages', images.length];
      addMove(from, ...to);
      addMove([...from, 'image', 'containerName'], ...to, 'name');
      addMove([...from, 'image', 'imageClaim'], ...to, 'targetImage');
      images.push({ name: item.image.containerName, targetImage: item.image.imageClaim });
    }
  }
  addMove(['patches'], 'patches');
  for (const [place, patch] of (entry.patches ?? []).entries()) {
    addMove(['patches', place], 'patches', patches.length);
    const value = substitute(patch.value, (text) =>
      text.replaceAll(placeholders.overrider, placeholders.tweak),
    );
    patches.push(withFields({ ...patch }, { value }));
  }
  addComments(['items']);
  return { value: stated({ replicas, containerImages: images, patches }), moves };
}

function asPatch(item: Item, template: Workload): (Fields & { path: string }) | undefined {
  const { replicas, image } = item;
  if (replicas !== undefined) return { operation: 'add', path: '/spec/replicas', value: replicas };
  const path = imagesOf(template).find(({ name }) => name === image?.containerName)?.path;
  return path && { operation: 'replace', path: formatPointer(path), value: image?.imageClaim };
}
