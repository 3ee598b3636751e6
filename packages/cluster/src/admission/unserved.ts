import type { PlacedObject, Review } from '@yurt-toolkit/core/engine';
import { type Finding, groupBy, type Settings } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { Kinds } from '../apply/kinds.js';
import { describeUnserved } from '../errors/status.js';

/** Reports the first resource of each kind that has no CRD, on the cluster or in the input. */
export async function reviewKinds(
  client: ClusterClient,
  input: readonly PlacedObject[],
  settings: Settings,
): Promise<Review> {
  const kinds = new Kinds(client, input, settings);
  // A kind that the target does not run has a finding already.
  const byKind = groupBy(input, ({ definition, runs }) => (definition && runs ? [definition] : []));
  const unserved = new Map<string, Finding>();
  for (const [{ apiVersion, kind }, [first]] of byKind) {
    if ((await kinds.versionsOf(apiVersion, kind)).length > 0) continue;
    const message = describeUnserved(kind, apiVersion);
    unserved.set(placeOf(first), { rule: 'kind-not-served', path: ['apiVersion'], message });
  }
  return (object, found) => found.concat(unserved.get(placeOf(object)) ?? []);
}

/** The same for each reading of a file. */
function placeOf({ place: { document, path } }: PlacedObject): string {
  return JSON.stringify([document.file, document.offset, path]);
}
