import { listAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import { certificatesIn } from '../api/ca-bundle.js';
import { ifReadable } from '../errors/errors.js';
import type { Reader } from './examination.js';
import type { Fault } from './problem.js';

/** What is wrong with a `clientConfig`. Each message goes on from "Its webhook". */
export async function faultsOf(address: unknown, reader: Reader): Promise<Fault[]> {
  const service = await reader.attempt('Webhook Services', serviceFault(address, reader));
  // A manager that has never run has not injected its CA either.
  const authority = authorityFault(address, service === undefined);
  return [service, authority].filter((fault) => fault !== undefined);
}

async function serviceFault(address: unknown, { client }: Reader): Promise<Fault | undefined> {
  const namespace = textAt(address, ['service', 'namespace']);
  const name = textAt(address, ['service', 'name']);
  if (namespace === undefined || name === undefined) return undefined;
  const opening = `is behind the Service ${namespace}/${name}, which`;
  const service = await client.get(builtIn.services, { namespace, name });
  if (service === undefined) {
    return { id: 'webhook-service-missing', message: `${opening} does not exist.` };
  }
  if (textAt(service, ['spec', 'type']) === 'ExternalName') return undefined;
  const subsets = listAt(await client.get(builtIn.endpoints, { namespace, name }), ['subsets']);
  if (subsets.some((subset) => listAt(subset, ['addresses']).length > 0)) return undefined;
  const labelSelector = `kubernetes.io/service-name=${name}`;
  const slices = await ifReadable(
    client.list(builtIn.endpointSlices, { namespace, labelSelector }),
  );
  const hasReady = (slices ?? [])
    .flatMap((slice) => listAt(slice, ['endpoints']))
    .some((endpoint) => valueAt(endpoint, ['conditions', 'ready']) !== false);
  if (hasReady) return undefined;
  return { id: 'webhook-without-endpoints', message: `${opening} has no ready endpoints.` };
}

function authorityFault(address: unknown, mustHaveOne: boolean): Fault | undefined {
  const id = 'webhook-ca-unusable';
  const pem = Buffer.from(textAt(address, ['caBundle']) ?? '', 'base64').toString();
  const expiries = certificatesIn(pem).map(({ expiry }) => expiry);
  if (expiries.length === 0) {
    // No public authority signs the name of a Service, but one may sign a URL's.
    const isNeeded = mustHaveOne && valueAt(address, ['service']) !== undefined;
    return isNeeded ? { id, message: 'has no certificate in its caBundle.' } : undefined;
  }
  const last = new Date(Math.max(...expiries));
  if (last.getTime() > Date.now()) return undefined;
  const day = last.toISOString().replace(/T.*/, '');
  return { id, message: `has a CA certificate that expired on ${day}.` };
}
