import { parseJson } from '@yurt-toolkit/cluster';
import { fieldsOf, type LiveObject } from '@yurt-toolkit/core/live';
import {
  deepEqual,
  listAt,
  nodeLabel,
  ownValue,
  setOwn,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import type { Taint } from '@yurt-toolkit/schemas';
import { poolOf } from '../shared/nodes.js';

/** What a pool puts on its nodes. */
export interface Attributes {
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

/** Upstream's record, on each node, of what its pool last put there. */
export const recordAnnotation = 'nodepool.openyurt.io/previous-attributes';

export const noAttributes: Attributes = { labels: {}, annotations: {}, taints: [] };

/** The JSON merge patch that gives a node its pool's attributes, or nothing if it has them. */
export function attributesPatch(node: LiveObject, wanted: Attributes): object | undefined {
  const { labels: liveLabels = {}, annotations: liveAnnotations = {} } = node.metadata;
  const recorded = recordedOn(node);
  const liveTaints = taintsAt(node, ['spec', 'taints']);
  const { taints, ours } = mergeTaints(liveTaints, recorded.taints, wanted.taints);

  const labels = mapPatch(liveLabels, recorded.labels, wanted.labels);
  const annotations = mapPatch(liveAnnotations, recorded.annotations, wanted.annotations);
  const pool = poolOf(node);
  if (pool !== undefined && liveLabels[nodeLabel] !== pool) labels[nodeLabel] = pool;
  const record = { ...wanted, taints: ours };
  if (!deepEqual(record, recorded)) annotations[recordAnnotation] = recordText(record);

  const taintsChange = !deepEqual(taints, liveTaints);
  if (!taintsChange && Object.keys({ ...labels, ...annotations }).length === 0) return undefined;
  return {
    // Taints are replaced as one list, which must not undo a change that we have not seen.
    metadata: { resourceVersion: node.metadata.resourceVersion, labels, annotations },
    ...(taintsChange && { spec: { taints } }),
  };
}

/** A key that the pool no longer sets goes, unless someone has given it another value since. */
function mapPatch(
  live: Attributes['labels'],
  recorded: Attributes['labels'],
  wanted: Attributes['labels'],
): Record<string, string | null> {
  const patch: Record<string, string | null> = {};
  for (const [key, value] of Object.entries(recorded)) {
    if (!Object.hasOwn(wanted, key) && ownValue(live, key) === value) setOwn(patch, key, null);
  }
  for (const [key, value] of Object.entries(wanted)) {
    if (ownValue(live, key) !== value) setOwn(patch, key, value);
  }
  return patch;
}

/**
 * A taint is known by its key and effect. One that the node has of its own wins over the pool's,
 * and stays out of the record, so that it is never taken for ours and removed.
 */
function mergeTaints(
  live: readonly Taint[],
  recorded: readonly Taint[],
  wanted: readonly Taint[],
): { taints: Taint[]; ours: Taint[] } {
  const namesake = (taint: Taint, among: readonly Taint[]): Taint | undefined =>
    among.find(({ key, effect }) => key === taint.key && effect === taint.effect);
  const nodesOwn = live.filter((taint) => !namesake(taint, recorded));
  const ours = wanted.filter(
    (taint) => !namesake(taint, nodesOwn) && namesake(taint, wanted) === taint,
  );
  const kept = live.flatMap((taint) => {
    if (nodesOwn.includes(taint)) return [taint];
    const current = namesake(taint, ours);
    if (current === undefined) return [];
    return [(current.value ?? '') === (taint.value ?? '') ? taint : current];
  });
  return { taints: [...kept, ...ours.filter((taint) => !namesake(taint, live))], ours };
}

/** A record that cannot be read counts as empty: nothing is removed on its word. */
function recordedOn(node: LiveObject): Attributes {
  const record = parseJson(ownValue(node.metadata.annotations, recordAnnotation) ?? '');
  return {
    labels: stringsAt(record, 'labels'),
    annotations: stringsAt(record, 'annotations'),
    taints: taintsAt(record, ['taints']),
  };
}

function recordText(record: Attributes): string | null {
  const parts = Object.entries(record).filter(([, part]) => Object.keys(part as object).length > 0);
  return parts.length === 0 ? null : JSON.stringify(Object.fromEntries(parts));
}

function stringsAt(root: unknown, key: string): Record<string, string> {
  const entries = Object.entries(fieldsOf(valueAt(root, [key])));
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

function taintsAt(root: unknown, path: readonly string[]): Taint[] {
  return listAt(root, path).map((taint) => ({
    key: textAt(taint, ['key']),
    value: textAt(taint, ['value']),
    effect: textAt(taint, ['effect']),
    timeAdded: textAt(taint, ['timeAdded']),
  }));
}
