import { createHash } from 'node:crypto';
import {
  backoff,
  builtIn,
  type ClusterClient,
  hasProblem,
  waitUntilServed,
} from '@yurt-toolkit/cluster';
import { fieldManager, type LiveObject } from '@yurt-toolkit/core/live';
import { textAt } from '@yurt-toolkit/core/model';
import type { Kind } from '@yurt-toolkit/schemas';
import type { Changes } from '../runtime/changes.js';
import type { CrdMonitor, StoredKind } from '../runtime/crds.js';
import { logFailure, type Logger } from '../runtime/logger.js';
import { issueCertificate, type KeyPair } from './certificates.js';
import {
  configurationName,
  configurationsFor,
  conversionPatch,
  nextConfiguration,
} from './registration.js';
import { base64, ensureSecret, type SecretContent } from './secret.js';
import type { WebhookSettings } from './settings.js';

export interface RegistrarOptions {
  readonly settings: WebhookSettings;
  /** The kinds that are admitted. */
  readonly kinds: readonly Kind[];
  readonly namespace: string;
  readonly client: ClusterClient;
  readonly crds: CrdMonitor;
  readonly changes: Changes;
  readonly log: Logger;
  /** Whether this copy is the one that registers, if there is an election. */
  readonly role: () => string | undefined;
  readonly serveWith: (certificate: KeyPair) => void;
}

/** The kinds whose CRD may be ours and have versions to convert between. */
export const convertedKinds: readonly Kind[] = ['NodePool', 'YurtAppSet', 'PlatformAdmin'];

const roundMilliseconds = 10_000;
/** How long API servers get to take in a new bundle. */
const settlingMilliseconds = 5000;

/** Keeps the Secret, this replica's certificate, the configurations and the CRDs in step. */
export class Registrar {
  /** Whether a round has been completed. */
  ready = false;
  private readonly digest: string;
  private bundle: readonly string[] = [];
  /** The authority that signed the certificate being served. */
  private issuer: string | undefined;
  private published: { readonly caBundle: string; readonly since: number } | undefined;

  constructor(private readonly options: RegistrarOptions) {
    const wanted = configurationsFor(options.kinds, options.settings, '');
    this.digest = createHash('sha256').update(JSON.stringify(wanted)).digest('hex').slice(0, 16);
  }

  /** Runs until the signal aborts. */
  async run(signal: AbortSignal): Promise<never> {
    const { changes, crds, role, log } = this.options;
    const isInformed = (): boolean =>
      role() !== 'unknown' && convertedKinds.every((kind) => crds.stateOf(kind) !== undefined);
    await changes.until(isInformed, signal);

    for (let failures = 0; ;) {
      const seen = this.inputs();
      try {
        await this.round(signal);
        failures = 0;
        if (!this.ready) log.info({}, 'Serving webhooks.');
        this.ready = true;
        changes.announce();
      } catch (error) {
        signal.throwIfAborted();
        failures++;
        const lostRace = hasProblem(error, 'conflict', 'already-exists');
        if (!lostRace) logFailure(log, { webhooks: 'registration' }, error);
      }
      const delay = failures === 0 ? roundMilliseconds : backoff(failures, roundMilliseconds);
      let isDue = false;
      const timer = setTimeout(() => {
        isDue = true;
        changes.announce();
      }, delay);
      await changes
        .until(() => isDue || this.inputs() !== seen, signal)
        .finally(() => clearTimeout(timer));
    }
  }

  private storedKinds(): StoredKind[] {
    return convertedKinds
      .map((kind) => this.options.crds.stateOf(kind))
      .filter((state) => state !== undefined && 'crd' in state);
  }

  /** Changes whenever a round is due ahead of time. */
  private inputs(): string {
    const versions = this.storedKinds().map(({ crd }) => crd.metadata.resourceVersion);
    return [this.options.role(), ...versions].join(' ');
  }

  private async round(signal: AbortSignal): Promise<void> {
    const { client, namespace, role } = this.options;
    // These are read before the Secret, so that a write from an outdated Secret meets a conflict.
    const storedKinds = this.storedKinds();
    const lives = await Promise.all(
      [builtIn.mutatingWebhooks, builtIn.validatingWebhooks].map((resource) =>
        client.get(resource, { name: configurationName }, { signal }),
      ),
    );
    // The leader's settings hold. With no election, those of the last process to start do.
    const overrides = role() === undefined ? this.issuer === undefined : role() === 'leader';
    const request = { namespace, settings: this.digest, overrides, knownBundle: this.bundle };
    const shared = await ensureSecret(client, request, signal);
    this.bundle = shared.bundle;
    await this.refreshCertificate(shared);

    const caBundle = base64(shared.bundle.join(''));
    // A copy in another namespace has a Secret of its own, so that alone cannot decide who writes.
    if (shared.registered === this.digest && (role() ?? 'leader') === 'leader') {
      await this.writeConfigurations(lives, caBundle, signal);
      await this.writeConversion(storedKinds, caBundle, signal);
    } else if (textAt(lives[0], ['webhooks', 0, 'clientConfig', 'caBundle']) !== caBundle) {
      return;
    }
    if (this.published?.caBundle !== caBundle) this.published = { caBundle, since: Date.now() };
  }

  /** A certificate that is still trusted is kept until the API server trusts the next one too. */
  private async refreshCertificate({ authority, bundle }: SecretContent): Promise<void> {
    const { issuer, published } = this;
    if (issuer === authority.cert) return;
    const hasSettled =
      published?.caBundle === base64(bundle.join('')) &&
      Date.now() - published.since >= settlingMilliseconds;
    if (issuer !== undefined && bundle.includes(issuer) && !hasSettled) return;
    const { serveWith, settings, log } = this.options;
    serveWith(await issueCertificate(authority, settings.host));
    this.issuer = authority.cert;
    if (issuer !== undefined) log.info({}, "Renewed the webhooks' certificate.");
  }

  private async writeConfigurations(
    lives: readonly (LiveObject | undefined)[],
    caBundle: string,
    signal: AbortSignal,
  ): Promise<void> {
    const { client, kinds, settings, log } = this.options;
    for (const [index, wanted] of configurationsFor(kinds, settings, caBundle).entries()) {
      const live = lives[index];
      const next = nextConfiguration(wanted, live);
      if (next === undefined) continue;
      await client[live ? 'replace' : 'create'](wanted.resource, next, { signal, fieldManager });
      log.info({ kind: wanted.resource.kind, name: configurationName }, 'Registered a webhook.');
    }
  }

  private async writeConversion(
    storedKinds: readonly StoredKind[],
    caBundle: string,
    signal: AbortSignal,
  ): Promise<void> {
    const { client, settings, log } = this.options;
    for (const stored of storedKinds) {
      const patch = conversionPatch(stored, settings, caBundle);
      if (patch === undefined) continue;
      const { metadata } = stored.crd;
      const options = { type: 'json', signal, fieldManager } as const;
      await client.patch(builtIn.crds, metadata, patch, options);
      await waitUntilServed(client, metadata.name, signal);
      log.info({ crd: metadata.name }, 'Serving every version.');
    }
  }
}
