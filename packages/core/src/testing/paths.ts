import { isList, isObject, type Path } from '../model/index.js';

/** The path of every value inside a value, each before those inside it. */
export function pathsIn(value: unknown, path: Path = []): Path[] {
  if (!isList(value) && !isObject(value)) return [];
  const members = isList(value) ? [...value.entries()] : Object.entries(value);
  return members.flatMap(([step, item]) => [[...path, step], ...pathsIn(item, [...path, step])]);
}
