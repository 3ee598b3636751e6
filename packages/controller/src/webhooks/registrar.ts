import { createHash } from 'node:crypto';
import type { Server } from 'node:https';
import {
  backoff,
  builtIn,
  hasProblem,
  waitUntilServed,
  webhookResources,
} from '@yurt-toolkit/cluster';
import { fieldManager, type LiveObject } from '@yurt-toolkit/core/live';
import { textAt } from '@yurt-toolkit/core/model';
import { definitionsOf, embeddedKinds } from '@yurt-toolkit/schemas';
import type { Environment } from '../runtime/controller.js';
import type { StoredKind } from '../runtime/crds.js';
import { logFailure } from '../runtime/logger.js';
import { issueCertificate } from './certificates.js';
import {
  configurationName,
  configurationsFor,
  conversionPatch,
  nextConfiguration,
} from './registration.js';
import { base64, ensureSecret, type SecretContent } from './secret.js';
import type { WebhookSettings } from './settings.js';

/** Whether this copy is the one that registers, if there is an election. */
export type Role = () => string | undefined;

/** The kinds whose CRD may be ours and have versions to convert between. */
const convertedKinds = embeddedKinds.filter((kind) => definitionsOf(kind).length > 1);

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

  constructor(
    private readonly environment: Environment,
    private readonly settings: WebhookSettings,
    readonly server: Server,
    private readonly role: Role,
  ) {
    environment.crds.follow(convertedKinds);
    const wanted = configurationsFor(environment.controllers, settings, '');
    this.digest = createHash('sha256').update(JSON.stringify(wanted)).digest('hex').slice(0, 16);
  }

  /** Runs until the signal aborts. */
  async run(signal: AbortSignal): Promise<never> {
    const { changes, crds, log } = this.environment;
    const isInformed = (): boolean =>
      this.role() !== 'unknown' && convertedKinds.every((kind) => crds.stateOf(kind) !== undefined);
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
    return convertedKinds.flatMap((kind) => this.environment.crds.stateOf(kind)?.stored ?? []);
  }

  /** Changes whenever a round is due ahead of time. */
  private inputs(): string {
    const versions = this.storedKinds().map(({ crd }) => crd.metadata.resourceVersion);
    return [this.role(), ...versions].join(' ');
  }

  private async round(signal: AbortSignal): Promise<void> {
    const { client, namespace } = this.environment;
    const { role } = this;
    // These are read before the Secret, so that a write from an outdated Secret meets a conflict.
    const storedKinds = this.storedKinds();
    const lives = await Promise.all(
      webhookResources.map((resource) =>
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
    this.server.setSecureContext(await issueCertificate(authority, this.settings.host));
    this.issuer = authority.cert;
    if (issuer !== undefined) this.environment.log.info({}, "Renewed the webhooks' certificate.");
  }

  private async writeConfigurations(
    lives: readonly (LiveObject | undefined)[],
    caBundle: string,
    signal: AbortSignal,
  ): Promise<void> {
    const { client, controllers, log } = this.environment;
    const configurations = configurationsFor(controllers, this.settings, caBundle);
    for (const [index, wanted] of configurations.entries()) {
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
    const { client, log } = this.environment;
    for (const stored of storedKinds) {
      const patch = conversionPatch(stored, this.settings, caBundle);
      if (patch.length === 0) continue;
      const { metadata } = stored.crd;
      // An upgrade may have begun since the CRD was read.
      await client.amend(builtIn.crds, stored.crd, patch, { signal, fieldManager });
      await waitUntilServed(client, metadata.name, signal);
      log.info({ crd: metadata.name }, 'Serving every version.');
    }
  }
}
