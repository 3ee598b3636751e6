import { type ClusterClient, pruned, schemaOf } from '@yurt-toolkit/cluster';
import { formatPointer } from '@yurt-toolkit/core/kubernetes';
import { fieldManager, fieldsOf, hasStatus, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, isList, valueAt } from '@yurt-toolkit/core/model';
import type { Cache } from '../../runtime/cache.js';
import type { StoredKind } from '../../runtime/crds.js';

/** A kind whose CRD is there, with its objects. */
export interface Watched extends StoredKind {
  readonly cache: Cache;
}

/** Of a JSON patch. */
interface Operation {
  readonly op: 'add' | 'replace' | 'remove';
  readonly path: string;
  readonly value?: unknown;
}

/** Past this, it is cheaper to send the list. */
const mostItemEdits = 50;

/**
 * Sets these fields of the object's status, removes those given as `undefined` and keeps the rest.
 * Nothing is sent if nothing would change, and a `conflict` is thrown if `live` is out of date.
 * Gives the object as it now is.
 */
export async function writeStatus(
  client: ClusterClient,
  { crd, definition, cache }: Watched,
  live: LiveObject,
  fields: Readonly<Record<string, unknown>>,
): Promise<LiveObject> {
  const old = fieldsOf(live.status);
  const schema = valueAt(schemaOf(crd, definition.version), ['properties', 'status']);
  const status = { ...old };
  const edits = Object.entries(fields).flatMap(([key, value]): Operation[] => {
    if (deepEqual(old[key], value)) return [];
    // A field that the installed CRD drops would be written for ever.
    const stored = (field: unknown): unknown => valueAt(pruned({ [key]: field }, schema), [key]);
    const own = editsOf(formatPointer(['status', key]), old[key], value, stored);
    // Our own value, and not its stored copy, makes the next comparison one of identity.
    if (own.length > 0) status[key] = value;
    return own;
  });
  if (edits.length === 0) return live;
  // A status may list every pool, so only what changes is sent, and only the metadata comes back.
  const patch = hasStatus(live)
    ? edits
    : [{ op: 'add', path: '/status', value: pruned(status, schema) }];
  const options = { subresource: 'status', fieldManager, metadataOnly: true } as const;
  const answer = client.amend(definition, live, patch, options);
  return cache.writing(
    live,
    answer.then(({ metadata }) => ({ ...live, metadata, status })),
  );
}

export function editsOf(
  path: string,
  old: unknown,
  value: unknown,
  stored: (field: unknown) => unknown,
): Operation[] {
  const ofItems = isList(old) && isList(value) ? itemEdits(path, old, value, stored) : undefined;
  if (ofItems) return ofItems;
  const next = stored(value);
  if (deepEqual(old, next)) return [];
  return [next === undefined ? { op: 'remove', path } : { op: 'add', path, value: next }];
}

/** Undefined unless the lists differ in a few places, or by a few items in one. */
function itemEdits(
  path: string,
  old: readonly unknown[],
  list: readonly unknown[],
  stored: (field: unknown) => unknown,
): Operation[] | undefined {
  const edits: Operation[] = [];
  const isStored = (before: unknown, item: unknown): boolean =>
    deepEqual(before, item) || deepEqual([before], stored([item]));
  let [from, to] = [0, 0];
  while (from < old.length || to < list.length) {
    const surplus = old.length - from - (list.length - to);
    if (isStored(old[from], list[to])) {
      from++;
      to++;
    } else if (surplus > 0) {
      edits.push({ op: 'remove', path: `${path}/${to}` });
      from++;
    } else {
      edits.push({ op: surplus < 0 ? 'add' : 'replace', path: `${path}/${to}`, value: list[to] });
      if (surplus === 0) from++;
      to++;
    }
    if (edits.length > mostItemEdits) return undefined;
  }
  return edits;
}
