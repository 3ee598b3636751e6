// Small edits to the fields of a deployer's object.
import { isList, isObject, mapAt } from '@yurt-toolkit/core/model';

export type Fields = Readonly<Record<string, unknown>>;

/** Those of the fields that a map has. */
export function pick(map: Fields, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(keys.flatMap((key) => (map[key] ? [[key, map[key]]] : [])));
}

/** Maps merge, and lists are replaced. */
export function merged(base: Fields, patch: Fields): Fields {
  const changed = Object.entries(patch).map(([key, value]) => [
    key,
    isObject(value) ? merged(mapAt(base, [key]), value) : value,
  ]);
  return { ...base, ...(Object.fromEntries(changed) as Fields) };
}

/** With every key and string changed. */
export function withTexts(fields: Fields, change: (text: string) => string): Fields {
  const visit = (value: unknown): unknown => {
    if (typeof value === 'string') return change(value);
    if (isList(value)) return value.map(visit);
    return isObject(value) ? withTexts(value, change) : value;
  };
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [change(key), visit(value)]),
  );
}

/** Undefined for a name that a template or a variable has yet to give. */
export function knownNamespace(name: string | undefined): string | undefined {
  return name && !/[{$]/.test(name) ? name : undefined;
}
