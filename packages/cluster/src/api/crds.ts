import { conditionsOf, hasCondition } from '@yurt-toolkit/core/live';
import { quote } from '@yurt-toolkit/core/model';
import { backoff, pause } from '../connection/backoff.js';
import { ClusterError } from '../errors/errors.js';
import { oneLine, sentence } from '../errors/wording.js';
import { builtIn } from './built-in.js';
import type { ClusterClient } from './client.js';
import { servedBy } from './crd-spec.js';

const establishMilliseconds = 60_000;

/** Waits until a CRD is established and discovery lists each version that it serves. */
export async function waitUntilServed(
  client: ClusterClient,
  name: string,
  signal?: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + establishMilliseconds;
  for (let attempt = 1; !(await isServed(client, name)); attempt++) {
    if (Date.now() > deadline) {
      throw new ClusterError(
        'timeout',
        `The CRD ${quote(name)} was not established within a minute. Look at its conditions with "kubectl describe crd".`,
      );
    }
    await pause(backoff(attempt, 1000) / 2, signal);
  }
}

async function isServed(client: ClusterClient, name: string): Promise<boolean> {
  const crd = await client.get(builtIn.crds, { name });
  const clash = conditionsOf(crd).find(
    ({ type, status }) => type === 'NamesAccepted' && status === 'False',
  );
  if (clash) {
    throw new ClusterError(
      'invalid',
      `The CRD ${quote(name)} cannot be served: ${sentence(oneLine(clash.message))} Change its names, or those of the other CRD.`,
    );
  }
  if (!hasCondition(crd, 'Established')) return false;
  client.discovery.forget();
  const found = servedBy(crd).map(({ apiVersion, kind }) =>
    client.discovery.find(apiVersion, kind),
  );
  return !(await Promise.all(found)).includes(undefined);
}
