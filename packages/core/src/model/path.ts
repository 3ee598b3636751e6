import { isList, isObject, ownValue } from './json.js';

/** Keys and list indexes that lead from the root of a resource to one of its values. */
export type Path = readonly (string | number)[];

const plainKey = /^[A-Za-z_$][\w$-]*$/;

/** Writes a path as Kubernetes' messages do: `spec.pools[0]`, `metadata.labels[example.com/a]`. */
export function formatPath(path: Path): string {
  let text = '';
  for (const step of path) {
    if (typeof step === 'number' || !plainKey.test(step)) text += `[${step}]`;
    else text += text === '' ? step : `.${step}`;
  }
  return text;
}

export function startsWith(path: Path, prefix: Path): boolean {
  // From the end, where paths that differ mostly do.
  for (let index = prefix.length - 1; index >= 0; index--) {
    if (prefix[index] !== path[index]) return false;
  }
  return true;
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (typeof step === 'number') value = isList(value) ? value[step] : undefined;
    else value = isObject(value) ? ownValue(value, step) : undefined;
  }
  return value;
}

// Readers for data that nothing has checked. A value of another type counts as absent.

export function textAt(root: unknown, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(root: unknown, path: Path): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function listAt(root: unknown, path: Path): readonly unknown[] {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
}

export function mapAt(value: unknown, path: Path): Record<string, unknown> {
  const found = valueAt(value, path);
  return isObject(found) ? found : {};
}
