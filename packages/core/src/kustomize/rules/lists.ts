import {
  deepEqual,
  isList,
  isObject,
  joinWords,
  type Path,
  quote,
  quoteSome,
  valueAt,
} from '../../model/index.js';
import type { Layer } from '../history.js';
import { placeIn } from '../origin.js';
import { descendants, listAt, mapAt, textAt } from '../values.js';
import { addTheComponent, type BuildFinding, type BuiltObject } from './rule.js';

/** The lists that authors expect to be merged, with the field that tells their items apart. */
const itemKeys = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['volumes', 'name'],
  ['imagePullSecrets', 'name'],
  ['env', 'name'],
  ['ports', 'containerPort'],
  ['volumeMounts', 'mountPath'],
  ['containerImages', 'name'],
  ['pools', 'name'],
  ['components', 'name'],
]);
const tweaksKey = 'workloadTweaks';
const mostLosses = 5;

export function* replacedLists(object: BuiltObject): Generator<BuildFinding> {
  const { layers } = object.history;
  for (const [index, layer] of layers.entries()) {
    if (layer.role !== 'merge') continue;
    for (const [path, patched] of listsIn(layer.value)) {
      const earlier = layers.slice(0, index).findLast((one) => isList(valueAt(one.value, path)));
      if (earlier === undefined) continue;
      const key = String(path.at(-1));
      const before = listAt(earlier.value, ...path).filter((item) => !isMoot(item, object));
      // What is missing from the output as well was not merged, and no later patch put it back.
      const lost = lossesIn(key, before, listAt(object.value, ...path));
      const omitted = new Set(lossesIn(key, before, patched));
      const erased = lost.filter((loss) => omitted.has(loss));
      if (erased.length > 0) yield replacement(object, path, erased, layer, earlier);
    }
  }
}

/** The outermost lists of a patch, except where a directive shows that its author knows. */
function* listsIn(value: unknown, path: Path = []): Generator<[Path, unknown[]]> {
  const key = String(path.at(-1));
  if (isList(value)) {
    const isMeant = value.length === 0 || value.some(hasDirective);
    if (!isMeant && (key === tweaksKey || itemKeys.has(key))) yield [path, value];
  } else if (isObject(value) && !hasDirective(value)) {
    for (const [step, member] of Object.entries(value)) yield* listsIn(member, [...path, step]);
  }
}

function hasDirective(value: unknown): boolean {
  return valueAt(value, ['$patch']) !== undefined;
}

/** A tweak for pools in which the built set does not run is no loss. */
function isMoot(item: unknown, { value }: BuiltObject): boolean {
  const [pools, running] = [listAt(item, 'pools'), listAt(value, 'spec', 'pools')];
  const selects = (holder: unknown): boolean => isObject(valueAt(holder, ['nodepoolSelector']));
  if (pools.length === 0 || selects(item) || selects(valueAt(value, ['spec']))) return false;
  return !pools.some((pool) => running.includes(pool));
}

function lossesIn(key: string, before: readonly unknown[], after: readonly unknown[]): string[] {
  if (key === tweaksKey) return before.flatMap((tweak) => lossesOfTweak(tweak, after));
  const itemKey = itemKeys.get(key) ?? '';
  const kept = new Map(after.map((item) => [valueAt(item, [itemKey]), item]));
  return before.flatMap((item) => {
    const id = valueAt(item, [itemKey]);
    if (typeof id !== 'string' && typeof id !== 'number') return [];
    if (!kept.has(id)) return [`the item ${quote(id)}`];
    // A volume that has another source has not lost the first.
    const fields = key === 'volumes' ? [] : lostFields(item, kept.get(id));
    return fields.map((field) => `${field} of ${quote(id)}`);
  });
}

function lostFields(before: unknown, after: unknown): string[] {
  return Object.entries(mapAt(before)).flatMap(([key, value]) => {
    const kept = valueAt(after, [key]);
    if (kept === undefined) return [key];
    const itemKey = itemKeys.get(key);
    if (itemKey === undefined || !isList(value) || !isList(kept)) return [];
    const ids = new Set(kept.map((item) => valueAt(item, [itemKey])));
    // A list that is as long as before has been rewritten, and not just patched.
    const isCut = kept.length < value.length;
    return isCut && value.some((item) => !ids.has(valueAt(item, [itemKey]))) ? [`some ${key}`] : [];
  });
}

function lossesOfTweak(tweak: unknown, after: readonly unknown[]): string[] {
  const pools = listAt(tweak, 'pools').filter((pool) => typeof pool === 'string');
  const selector = valueAt(tweak, ['nodepoolSelector']);
  const heirs = after.filter(
    (other) =>
      listAt(other, 'pools').some((pool) => typeof pool === 'string' && pools.includes(pool)) ||
      (selector !== undefined && deepEqual(selector, valueAt(other, ['nodepoolSelector']))),
  );
  const name = pools.length > 0 ? `the tweak for ${quoteSome(pools)}` : 'a tweak with a selector';
  if (heirs.length === 0) return [name];
  return Object.keys(mapAt(tweak, 'tweaks'))
    .filter((key) => heirs.every((heir) => valueAt(heir, ['tweaks', key]) === undefined))
    .map((key) => `${key} of ${name}`);
}

function replacement(
  object: BuiltObject,
  path: Path,
  erased: readonly string[],
  layer: Layer,
  earlier: Layer,
): BuildFinding {
  const key = String(path.at(-1));
  const shown = erased.slice(0, mostLosses);
  if (erased.length > mostLosses) shown.push(`${erased.length - mostLosses} more`);
  const advice =
    key === tweaksKey
      ? `Add the tweak with a JSON patch ("op: add", at "/${path.join('/')}/-"), or repeat the others here.`
      : `Use a JSON patch, repeat the whole list here, or ${addTheComponent}.`;
  const place = placeIn(earlier, [...earlier.path, ...path]);
  return {
    object,
    origin: { place: placeIn(layer, path), anchor: 'key' },
    finding: {
      rule: 'patch-replaces-list',
      path,
      message: `kustomize replaces all of ${quote(key)} with this list, which erases ${joinWords(shown, 'and')}. ${advice}`,
      related: [{ message: 'This list is replaced.', path: [], place }],
    },
  };
}

/** In a list that it replaces, kustomize copies `$patch` to its output like any other key. */
export function* leftoverDirectives(object: BuiltObject): Generator<BuildFinding> {
  if (!object.place.document.text.includes('$patch')) return;
  for (const [path] of descendants(object.value)) {
    // The patch of a v1alpha1 pool is a merge patch itself.
    if (path.at(-1) !== '$patch' || path.includes('patch')) continue;
    const list = path.slice(
      0,
      Math.max(
        1,
        path.findIndex((step) => typeof step === 'number'),
      ),
    );
    const message = `kustomize does not merge ${quote(textAt(list, list.length - 1) ?? '')}, so it replaces the list and leaves "$patch" in its output, where it is no field. Use a JSON patch, or write the whole list without it.`;
    yield {
      object,
      covers: list,
      finding: { rule: 'unknown-field', path, anchor: 'key', message },
    };
  }
}
