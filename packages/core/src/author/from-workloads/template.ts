// The template that is nearest to several workloads.
import type { Workload } from '../../kinds/index.js';
import { itemKey } from '../../migrate/sets/quirks.js';
import { groupBy, isList, isObject, ownValue, type Path, setKey } from '../../model/index.js';

/** Each holds one of several fields, and is not valid with none. */
const choices = /^(volumes|valueFrom|strategy|updateStrategy|postStart|preStop)$|Probe$/;

/**
 * It has only the fields and items that all have, because OpenYurt's patches cannot remove any.
 * Where their values differ, it takes the commonest.
 */
export function sharedTemplate(workloads: readonly Workload[]): Workload {
  const stated = workloads.map(({ spec }) => spec?.replicas);
  const template = shared(workloads, []) as Workload;
  if (stated.every((replicas) => replicas === undefined) || template.spec?.replicas !== undefined) {
    return template;
  }
  const replicas = commonest(stated.map((one) => one ?? 1));
  return { ...template, spec: { replicas, ...template.spec } };
}

function shared(values: readonly unknown[], path: Path): unknown {
  if (values.includes(undefined)) return undefined;
  if (values.every(isObject)) return sharedFields(values, path);
  const holdsObjects = values.every((value) => isList(value) && value.every(isObject));
  return holdsObjects ? sharedItems(values, path) : commonest(values);
}

function sharedFields(objects: readonly Record<string, unknown>[], path: Path): unknown {
  const fields: Record<string, unknown> = {};
  for (const key of Object.keys(objects[0] ?? {})) {
    const values = objects.map((object) => ownValue(object, key));
    setKey(fields, key, shared(values, [...path, key]));
  }
  const size = Object.keys(fields).length;
  const isWholeInOne = objects.some((object) => Object.keys(object).length === size);
  const mustBeWhole = size === 0 || choices.test(String(path.at(-1)));
  return mustBeWhole && !isWholeInOne && path.length > 0 ? undefined : fields;
}

function sharedItems(lists: readonly unknown[][], path: Path): unknown {
  const keyed = lists.map((list) => new Map(list.map((item) => [itemKey(item), item])));
  if (keyed.some(({ size }, index) => size !== lists[index]?.length)) return commonest(lists);
  const items = [...(keyed[0]?.keys() ?? [])].flatMap((key) => {
    const alike = keyed.map((byKey) => byKey.get(key));
    return shared(alike, path) ?? [];
  });
  if (items.length > 0 || lists.some((list) => list.length === 0)) return items;
  // A template needs a container, even if each pool has one of another name.
  return path.at(-1) === 'containers' ? commonest(lists) : undefined;
}

/** Of those that are equally common, the first. */
function commonest<T>(values: readonly T[]): T | undefined {
  const groups = [...groupBy(values.keys(), (index) => [JSON.stringify(values[index])]).values()];
  const [index] = groups.reduce((most, group) => (group.length > most.length ? group : most));
  return values[index];
}
