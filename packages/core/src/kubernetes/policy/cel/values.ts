// The library has no types of its own making, so each of ours is a map that answers in its own way.
import type { CelError, CelMap, CelValue } from '@bufbuild/cel';
import { isList, isObject, type Path } from '../../../model/index.js';
import { cel } from './library.js';

/** Stands for a value that only the cluster knows. To read it makes an expression unevaluable. */
export class Unknown {
  constructor(readonly what: string) {}
}

type Lookup = (key: CelValue) => CelValue | CelError | undefined;

export function mapWith(entries: Map<string, CelValue>, get: Lookup, has?: Lookup): CelMap {
  const isPresent: Lookup = (key) => {
    const value = get(key);
    return cel().isCelError(value) ? value : value !== undefined;
  };
  return Object.assign(cel().celMap(entries), { get, has: has ?? isPresent });
}

/** `onRead` hears of each field that is asked for, also of one that is absent. */
export function celValueOf(value: unknown, onRead?: (path: Path) => void, at: Path = []): CelValue {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (isList(value)) {
    return cel().celList(value.map((item, index) => celValueOf(item, onRead, [...at, index])));
  }
  if (!isObject(value)) return null;
  const entries = new Map<string, CelValue>();
  const unknown = new Map<unknown, Unknown>();
  for (const [key, child] of Object.entries(value)) {
    if (child instanceof Unknown) unknown.set(key, child);
    else if (child !== undefined) entries.set(key, celValueOf(child, onRead, [...at, key]));
  }
  return mapWith(entries, (key) => {
    if (typeof key !== 'string') return undefined;
    onRead?.([...at, key]);
    const what = unknown.get(key)?.what;
    return what === undefined ? entries.get(key) : unknownError(what);
  });
}

export function unknownError(what: string): CelError {
  return cel().celError(`${what} is known only to the cluster`);
}

const contents = new WeakMap<object, readonly CelValue[]>();
const contentKey = '@optional';

/** A field of an optional value is optional too, as in `a.?b.c`. */
export function optional(value: CelValue | undefined): CelMap {
  const content = value === undefined ? [] : [value];
  const list = cel().celList(content);
  const wrapped = mapWith(
    new Map([[contentKey, list]]),
    (key) => (key === contentKey ? list : optionalAt(value, key)),
    (key) => {
      const field = optionalAt(value, key);
      return cel().isCelError(field) ? field : contentOf(field).length > 0;
    },
  );
  contents.set(wrapped, content);
  return wrapped;
}

/** The value of an optional, as a list of one or none. */
export function contentOf(value: CelValue): readonly CelValue[] {
  const content = typeof value === 'object' && value !== null ? contents.get(value) : undefined;
  if (content === undefined) throw new Error('a value that is not optional is used as one');
  return content;
}

export function optionalAt(holder: CelValue | undefined, key: CelValue): CelMap | CelError {
  const { isCelError, isCelList, isCelMap } = cel();
  if (isCelList(holder) && typeof key === 'bigint') return optional(holder.get(Number(key)));
  if (!isCelMap(holder)) return optional(undefined);
  const value = holder.get(key as string);
  if (isCelError(value)) return value;
  return contents.has(holder) ? (value as CelMap) : optional(value);
}
