import { isList, isObject, ownValue, type Path, valueAt } from '@yurt-toolkit/core/model';

export interface FollowedPath {
  /** As far as the object goes. */
  readonly path: Path;
  readonly isWhole: boolean;
}

type Move = readonly [step: string | number, length: number];

/**
 * Follows a field path of the API server's, such as `spec.ports[0]` or `.spec.ports[name="a"]`.
 * Keys may hold dots and are not quoted, so only the object can tell where one ends.
 */
export function followFieldPath(text: string, root: unknown): FollowedPath {
  const path: (string | number)[] = [];
  let rest = /^(\.|$)/.test(text) ? text : `.${text}`;
  while (rest !== '') {
    const value = valueAt(root, path);
    const move = isList(value) ? intoList(rest, value) : intoObject(rest, value);
    if (move === undefined) break;
    path.push(move[0]);
    rest = rest.slice(move[1]);
  }
  return { path, isWhole: rest === '' };
}

function intoObject(rest: string, value: unknown): Move | undefined {
  const keys = isObject(value) ? Object.keys(value).sort((a, b) => b.length - a.length) : [];
  // Some webhooks spell a field as Go does, with a capital.
  for (const text of [rest, rest.replace(/^\.[A-Z]/, (start) => start.toLowerCase())]) {
    for (const key of keys) {
      const spelling = [`.${key}`, `[${key}]`].find((start) => text.startsWith(start));
      if (spelling && /^($|[.[])/.test(text.slice(spelling.length))) return [key, spelling.length];
    }
  }
  return undefined;
}

function intoList(rest: string, items: readonly unknown[]): Move | undefined {
  const [whole, selector] = /^\[((?:"[^"]*"|[^\]"])*)\]/.exec(rest) ?? [];
  if (whole === undefined || selector === undefined) return undefined;
  const keys = [...selector.matchAll(/(\w*)=(?:"([^"]*)"|([^,]*))/g)];
  const matches = (item: unknown): boolean =>
    keys.every(([, key = '', quoted, bare]) => {
      const value = isObject(item) ? ownValue(item, key) : item;
      // The server fills in a key that has a default, such as a port's protocol.
      return value === undefined || JSON.stringify(value) === (bare ?? JSON.stringify(quoted));
    });
  const index = keys.length > 0 ? items.findIndex(matches) : Number(selector);
  return index in items ? [index, whole.length] : undefined;
}
