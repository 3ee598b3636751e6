// Where some workloads differ. Renders share most of their values, so little of them is visited.
import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { deepEqual, isList, isObject, ownValue, type Path, textAt } from '@yurt-toolkit/core/model';

/** A value of one workload, and its path there. Two lists may hold one container at two places. */
export interface Found {
  readonly value: unknown;
  readonly path: Path;
}

export interface Difference {
  /** Keys, and for an item of a list its name or else its index. */
  readonly steps: readonly (string | { readonly item: string })[];
  /** For each workload. */
  readonly found: readonly Found[];
}

/** These only repeat what the other values say. */
const bookkeeping: readonly string[] = [wellKnownKeys.revisionLabel, wellKnownKeys.patchAnnotation];

export function differencesAmong(workloads: readonly unknown[]): Difference[] {
  const root = { steps: [], found: workloads.map((value) => ({ value, path: [] })) };
  return within(root).filter(({ steps }) => !deepEqual(steps, ['metadata', 'name']));
}

function within(whole: Difference): Difference[] {
  const values = whole.found.map(({ value }) => value);
  if (values.every((value) => value === values[0])) return [];
  const present = values.filter((value) => value !== undefined);
  const parts = present.every(isObject) ? fieldsOf(whole) : present.every(isList) && itemsOf(whole);
  if (!parts) return [whole];
  const inner = parts.flatMap(within);
  // What some have and others lack, such as a sidecar, is one difference and not one for each field.
  const isAllOrNothing =
    present.length < values.length && present.every((value) => deepEqual(value, present[0]));
  return isAllOrNothing && inner.length !== 1 ? [whole] : inner;
}

function fieldsOf({ steps, found }: Difference): Difference[] {
  const objects = found.map(({ value }) => (isObject(value) ? value : undefined));
  const keys = new Set(objects.flatMap((object) => Object.keys(object ?? {})));
  const last = steps.at(-1);
  const isItemsName = (key: string): boolean =>
    key === 'name' &&
    typeof last === 'object' &&
    objects.every((one) => !one || one.name === last.item);
  return [...keys]
    .filter((key) => !bookkeeping.includes(key) && !isItemsName(key))
    .map((key) => ({
      steps: [...steps, key],
      found: found.map(({ path }, index) => ({
        value: ownValue(objects[index], key),
        path: [...path, key],
      })),
    }));
}

function itemsOf({ steps, found }: Difference): Difference[] {
  const lists = found.map(({ value }) => (isList(value) ? value : []));
  const byName = lists.map((list) => new Map(list.map((one, at) => [textAt(one, ['name']), at])));
  const areNamed = byName.every(
    (places, index) => !places.has(undefined) && places.size === lists[index]?.length,
  );
  const places = areNamed
    ? byName
    : lists.map((list) => new Map(list.map((_, at) => [`${at}`, at])));
  return [...new Set(places.flatMap((one) => [...one.keys()]))].map((item = '') => ({
    steps: [...steps, { item }],
    found: found.map(({ path }, index) => {
      const at = places[index]?.get(item) ?? lists[index]?.length ?? 0;
      return { value: lists[index]?.[at], path: [...path, at] };
    }),
  }));
}
