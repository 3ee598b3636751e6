import { changesBetween } from '@yurt-toolkit/core/live';
import type { Json } from './fleet.js';
import type { Write } from './state.js';

/** One line for each write that changed more than a status, to trace a failure by. */
export function describeWrites(writes: readonly Write[]): string[] {
  return writes.flatMap(({ before, after, isByHand }) => {
    const { kind, metadata } = after ?? before;
    const subject = `${after?.metadata.resourceVersion ?? ''} ${kind} ${metadata.name}`;
    const who = isByHand ? ' by hand' : '';
    if (!before) return `${subject} created: ${JSON.stringify(contentOf(after))}`;
    if (!after) return `${subject} deleted${who}`;
    const changes = changesBetween(contentOf(before), contentOf(after)).map(
      ({ field, after: value }) => `${field} = ${JSON.stringify(value) ?? 'absent'}`,
    );
    return changes.length > 0 ? `${subject} changed${who}: ${changes.join(', ')}` : [];
  });
}

function contentOf({ kind, metadata, spec, status, revision }: Json): object {
  const { labels, annotations, ownerReferences, deletionTimestamp } = metadata;
  const conditions = status?.conditions
    ?.filter(({ type }) => ['Ready', 'RolledOut'].includes(type))
    .map(({ type, status, reason }) => `${type} ${status} ${reason ?? ''}`);
  const owner = ownerReferences?.[0]?.name;
  if (kind === 'Pod') {
    // A StatefulSet that is made again has the same name.
    const ownerUid = ownerReferences?.[0]?.uid;
    const images = spec.containers.map(({ image }) => image);
    return { conditions, images, ownerUid, deletionTimestamp };
  }
  const updateRevision = status?.updateRevision;
  return {
    labels,
    annotations,
    uid: kind === 'StatefulSet' ? metadata.uid : undefined,
    owner,
    deletionTimestamp,
    spec,
    conditions,
    revision,
    updateRevision,
  };
}
