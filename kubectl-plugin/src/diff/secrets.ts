import { isObject, mapAt, ownValue, valueAt } from '@yurt-toolkit/core/model';
import type { ObjectChange } from '@yurt-toolkit/workspace/comparison';
import { hunksBetween } from './unified.js';

/** An object's change. A Secret's values become marks that show only whether each has changed. */
export function maskedHunks({ before, after }: ObjectChange): string[] {
  if (valueAt(after ?? before, ['kind']) !== 'Secret') return hunksBetween(before, after);
  const old = before && masked(before, after, 'before');
  return hunksBetween(old, after && masked(after, before, 'after'));
}

/** Built from the fields known to be safe, since a mistyped key could hold values too. */
function masked(secret: object, counterpart: object | undefined, side: string): object {
  const { apiVersion, kind, type, immutable } = secret as Record<string, unknown>;
  const metadata = withoutCopies(valueAt(secret, ['metadata']));
  const other = valuesOf(counterpart);
  const marks = Object.entries(valuesOf(secret)).map(([key, value]) => {
    const hasChanged = (ownValue(other, key) ?? value) !== value;
    return [key, hasChanged ? `*** (${side})` : '***'];
  });
  const data: unknown = marks.length > 0 ? Object.fromEntries(marks) : undefined;
  const shown = Object.entries({ apiVersion, kind, metadata, type, immutable, data });
  return Object.fromEntries(shown.filter(([, value]) => value !== undefined));
}

/** Deployment tools keep the whole manifest in an annotation. */
function withoutCopies(metadata: unknown): unknown {
  if (!isObject(metadata) || !isObject(metadata.annotations)) return metadata;
  const annotations = Object.entries(metadata.annotations).map(([key, value]) => [
    key,
    /\b(data|stringData)\W*:/.test(JSON.stringify(value)) ? '***' : value,
  ]);
  return { ...metadata, annotations: Object.fromEntries(annotations) as unknown };
}

/** Of a Secret or a ConfigMap. */
export function valuesOf(object: object | undefined): Record<string, unknown> {
  const [data, binary, text] = ['data', 'binaryData', 'stringData'].map((key) =>
    mapAt(object, [key]),
  );
  return { ...data, ...binary, ...text };
}
