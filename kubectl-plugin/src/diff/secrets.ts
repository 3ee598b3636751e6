import { isObject, ownValue, valueAt } from '@yurt-toolkit/core/model';

type Pair = readonly [before: object | undefined, after: object | undefined];

/** Replaces a Secret's values by marks that show only whether each has changed, as kubectl does. */
export function maskSecrets([before, after]: Pair): Pair {
  if (valueAt(after ?? before, ['kind']) !== 'Secret') return [before, after];
  return [before && masked(before, after, 'before'), after && masked(after, before, 'after')];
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

function valuesOf(secret: object | undefined): Record<string, unknown> {
  const [data, stringData] = [valueAt(secret, ['data']), valueAt(secret, ['stringData'])];
  return { ...(isObject(data) && data), ...(isObject(stringData) && stringData) };
}
