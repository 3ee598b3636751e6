import { builtIn, certificatesIn, type ClusterClient, managedByLabel } from '@yurt-toolkit/cluster';
import { fieldManager } from '@yurt-toolkit/core/live';
import { textAt } from '@yurt-toolkit/core/model';
import { canSign, createAuthority, day, type KeyPair } from './certificates.js';

/** What the replicas agree on. */
export interface SecretContent {
  readonly authority: KeyPair;
  /** The authority's certificate, and then earlier ones that a replica may still serve under. */
  readonly bundle: readonly string[];
  /** Names the settings that are registered. Replicas with other settings only serve. */
  readonly registered: string;
}

export interface SecretRequest {
  readonly namespace: string;
  /** Names this replica's settings. */
  readonly settings: string;
  /** Whether they should replace another's. */
  readonly overrides: boolean;
  /** The last bundle that this replica saw, in case the Secret has been lost. */
  readonly knownBundle: readonly string[];
}

const name = 'yurt-toolkit-webhook-certs';
const registeredAnnotation = 'yurt-toolkit/registered';
const formatAnnotation = 'yurt-toolkit/format';
const authorityLife = 365 * day;
const renewalMargin = 90 * day;
const longestBundle = 3;

/**
 * Reads the Secret, first making, repairing or renewing it if need be. It fails with a conflict if
 * another replica wrote first.
 */
export async function ensureSecret(
  client: ClusterClient,
  { namespace, settings, overrides, knownBundle }: SecretRequest,
  signal: AbortSignal,
): Promise<SecretContent> {
  const live = await client.get(builtIn.secrets, { namespace, name }, { signal });
  const read = (key: string): string =>
    Buffer.from(textAt(live, ['data', key]) ?? '', 'base64').toString();
  const valid = certificatesIn(read('ca.crt')).filter(({ expiry }) => expiry > Date.now());
  const stored = valid.map(({ pem }) => pem);
  const current = { cert: stored[0] ?? '', key: read('ca.key') };
  const isGood = canSign(current) && (valid[0]?.expiry ?? 0) > Date.now() + renewalMargin;
  const before = textAt(live, ['metadata', 'annotations', registeredAnnotation]);
  const registered = overrides ? settings : (before ?? settings);
  if (isGood && registered === before) return { authority: current, bundle: stored, registered };

  const authority = isGood ? current : await createAuthority(authorityLife);
  const trusted = new Set([authority.cert, ...stored, ...(isGood ? [] : knownBundle)]);
  const bundle = [...trusted].slice(0, longestBundle);
  const labels = { ...live?.metadata.labels, [managedByLabel.key]: managedByLabel.value };
  const annotations = {
    ...live?.metadata.annotations,
    [formatAnnotation]: '1',
    [registeredAnnotation]: registered,
  };
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    ...live,
    metadata: { ...live?.metadata, namespace, name, labels, annotations },
    data: { 'ca.crt': base64(bundle.join('')), 'ca.key': base64(authority.key) },
  };
  await client[live ? 'replace' : 'create'](builtIn.secrets, secret, { signal, fieldManager });
  return { authority, bundle, registered };
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
