import {
  deepEqual,
  isList,
  isObject,
  joinWords,
  listAt,
  mapAt,
  type Path,
  type Place,
  quote,
  quoteSome,
  startsWith,
  valueAt,
} from '../../../model/index.js';
import { pointerOf } from '../align.js';
import type { Layer } from '../model.js';
import { placeIn } from '../origin.js';
import { descendants } from '../values.js';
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

/** A whole item, or one of its fields. */
interface Loss {
  readonly item: string;
  readonly field?: string;
}

export function* replacedLists(object: BuiltObject): Generator<BuildFinding> {
  const { layers } = object.history;
  for (const [index, layer] of layers.entries()) {
    if (layer.role !== 'merge') continue;
    for (const [path, patched] of listsIn(layer.value)) {
      if (layers.slice(index + 1).some((later) => removesFrom(later, path))) continue;
      const key = String(path.at(-1));
      const { items, place } = listAfter(layers.slice(0, index), path);
      const before = items.filter((item) => !isMoot(item, object));
      // What is missing from the output as well was not merged, and no later patch put it back.
      const lost = lossesIn(key, before, listAt(object.value, path));
      const erased = lossesIn(key, before, patched).filter((omitted) =>
        lost.some((loss) => deepEqual(loss, omitted)),
      );
      if (erased.length > 0 && place) yield replacement(object, path, erased, layer, place);
    }
  }
}

/** The items that earlier layers leave in a list that is not merged, and where it was started. */
function listAfter(layers: readonly Layer[], path: Path): { items: unknown[]; place?: Place } {
  let list: { items: unknown[]; place?: Place } = { items: [] };
  for (const layer of layers) {
    const isOperation = layer.role === 'operation';
    const pointer = isOperation ? pointerOf(layer) : [];
    const value = isOperation ? valueAt(layer.value, ['value']) : layer.value;
    const rest = [...(isOperation ? ['value'] : []), ...path.slice(pointer.length)];
    if (startsWith(path, pointer) && valueAt(layer.value, rest) !== undefined) {
      const place = placeIn(layer, [...layer.path, ...rest]);
      list = { items: [...listAt(layer.value, rest)], place };
    } else if (deepEqual(pointer.slice(0, -1), path)) {
      const at = pointer.at(-1) === '-' ? list.items.length : Number(pointer.at(-1));
      const replaced = Number(valueAt(layer.value, ['op']) !== 'add');
      list.items.splice(at, replaced, ...(value === undefined ? [] : [value]));
    }
  }
  return list;
}

/** After a removal on purpose, the output no longer tells whether the list was merged. */
function removesFrom(layer: Layer, path: Path): boolean {
  if (layer.role === 'operation') {
    return valueAt(layer.value, ['op']) === 'remove' && startsWith(pointerOf(layer), path);
  }
  const values = [...descendants(valueAt(layer.value, path))];
  return values.some(([, value]) => value === null || hasDirective(value));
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
  const [pools, running] = [listAt(item, ['pools']), listAt(value, ['spec', 'pools'])];
  const selects = (holder: unknown): boolean => isObject(valueAt(holder, ['nodepoolSelector']));
  if (pools.length === 0 || selects(item) || selects(valueAt(value, ['spec']))) return false;
  return !pools.some((pool) => running.includes(pool));
}

function lossesIn(key: string, before: readonly unknown[], after: readonly unknown[]): Loss[] {
  if (key === tweaksKey) return before.flatMap((tweak) => lossesOfTweak(tweak, after));
  const itemKey = itemKeys.get(key) ?? '';
  const kept = new Map(after.map((item) => [valueAt(item, [itemKey]), item]));
  return before.flatMap((item): Loss[] => {
    const id = valueAt(item, [itemKey]);
    if (typeof id !== 'string' && typeof id !== 'number') return [];
    if (!kept.has(id)) return [{ item: quote(id) }];
    // A volume that has another source has not lost the first.
    const fields = key === 'volumes' ? [] : lostFields(item, kept.get(id));
    return fields.map((field) => ({ item: quote(id), field }));
  });
}

function lostFields(before: unknown, after: unknown): string[] {
  return Object.entries(mapAt(before, [])).flatMap(([key, value]) => {
    const kept = valueAt(after, [key]);
    if (kept === undefined) return [key];
    const itemKey = itemKeys.get(key);
    if (itemKey === undefined || !isList(value) || !isList(kept)) return [];
    const ids = new Set(kept.map((item) => valueAt(item, [itemKey])));
    // A list that is as long as before has been rewritten, and not just patched.
    const isCut = kept.length < value.length;
    return isCut && value.some((item) => !ids.has(valueAt(item, [itemKey])))
      ? [`other ${key}`]
      : [];
  });
}

function lossesOfTweak(tweak: unknown, after: readonly unknown[]): Loss[] {
  const pools = listAt(tweak, ['pools']).filter((pool) => typeof pool === 'string');
  const selector = valueAt(tweak, ['nodepoolSelector']);
  const heirs = after.filter(
    (other) =>
      listAt(other, ['pools']).some((pool) => typeof pool === 'string' && pools.includes(pool)) ||
      (selector !== undefined && deepEqual(selector, valueAt(other, ['nodepoolSelector']))),
  );
  const name = pools.length > 0 ? `the tweak for ${quoteSome(pools)}` : 'a tweak with a selector';
  if (heirs.length === 0) return [{ item: name }];
  return Object.keys(mapAt(tweak, ['tweaks']))
    .filter((key) => heirs.every((heir) => valueAt(heir, ['tweaks', key]) === undefined))
    .map((field) => ({ item: name, field }));
}

function replacement(
  object: BuiltObject,
  path: Path,
  erased: readonly Loss[],
  layer: Layer,
  place: Place,
): BuildFinding {
  const key = String(path.at(-1));
  const advice =
    key === tweaksKey
      ? `Add the tweak with a JSON patch ("op: add", at "/${path.join('/')}/-"), or repeat the others here.`
      : `Use a JSON patch, repeat the whole list here, or ${addTheComponent}.`;
  return {
    object,
    origin: { place: placeIn(layer, path), anchor: 'key' },
    finding: {
      rule: 'patch-replaces-list',
      path,
      message: `kustomize replaces all of ${quote(key)} with this list, which erases ${describe(erased)}. ${advice}`,
      related: [{ message: 'This list is replaced.', path: [], place }],
    },
  };
}

function describe(losses: readonly Loss[]): string {
  const items = [...new Set(losses.map(({ item }) => item))];
  const phrases = items.slice(0, mostLosses).map((item) => {
    const fields = losses.flatMap((loss) => (loss.item === item ? (loss.field ?? []) : []));
    return fields.length > 0 ? `the ${joinWords(fields, 'and')} of ${item}` : item;
  });
  if (items.length > mostLosses) phrases.push(`${items.length - mostLosses} more`);
  return joinWords(phrases, 'and');
}
