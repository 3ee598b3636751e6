import { type ClusterClient, pruned, schemaOf } from '@yurt-toolkit/cluster';
import { formatPointer, withValue } from '@yurt-toolkit/core/kubernetes';
import { fieldManager, fieldsOf, hasStatus, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, isList, type Path, valueAt } from '@yurt-toolkit/core/model';
import type { Cache } from '../../runtime/cache.js';
import type { StoredKind } from '../../runtime/crds.js';

/** A kind whose CRD is there, with its objects. */
export interface Watched extends StoredKind {
  readonly cache: Cache;
}

interface Edit {
  readonly path: Path;
  readonly value: unknown;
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
  // A field that the installed CRD drops would be written for ever.
  const schema = valueAt(schemaOf(crd, definition.version), ['properties', 'status']);
  const edits = Object.entries(fields).flatMap(([key, value]) => editsOf(key, value, old, schema));
  if (edits.length === 0) return live;
  const status = edits.reduce((result, { path, value }) => withValue(result, path, value), old);
  // A status may list every pool, so only what changes is sent, and only the metadata comes back.
  const patch = hasStatus(live)
    ? edits.map(operationFor)
    : [{ op: 'add', path: '/status', value: status }];
  const options = { subresource: 'status', fieldManager, metadataOnly: true } as const;
  const { metadata } = await client.amend(definition, live, patch, options);
  const now = { ...live, metadata, status };
  cache.written(now);
  return now;
}

function editsOf(
  key: string,
  value: unknown,
  status: Record<string, unknown>,
  schema: unknown,
): Edit[] {
  const old = status[key];
  if (old === value) return [];
  const stored = (field: unknown): unknown => valueAt(pruned({ [key]: field }, schema), [key]);
  const indexes = changedItems(old, value);
  const edits = indexes?.map((index) => ({
    path: [key, index],
    value: valueAt(stored([valueAt(value, [index])]), [0]),
  })) ?? [{ path: [key], value: stored(value) }];
  return edits.filter((edit) => !deepEqual(valueAt(status, edit.path), edit.value));
}

/** Undefined unless both are lists that differ in a few places. */
function changedItems(old: unknown, value: unknown): number[] | undefined {
  if (!isList(old) || !isList(value) || old.length !== value.length) return undefined;
  const indexes: number[] = [];
  for (let index = 0; index < old.length; index++) {
    if (!deepEqual(old[index], value[index])) indexes.push(index);
  }
  return indexes.length <= mostItemEdits ? indexes : undefined;
}

function operationFor({ path, value }: Edit): object {
  const pointer = formatPointer(['status', ...path]);
  if (value === undefined) return { op: 'remove', path: pointer };
  return { op: path.length > 1 ? 'replace' : 'add', path: pointer, value };
}
