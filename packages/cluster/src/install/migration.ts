import type { LiveObject } from '@yurt-toolkit/core/live';
import { findDefinition, releaseOf } from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';
import { resourceOf, servedVersions, storageVersion, usesWebhook } from '../api/crd-spec.js';
import { waitUntilServed } from '../api/crds.js';
import { pause } from '../connection/backoff.js';
import { ignoring } from '../errors/errors.js';
import {
  type Crd,
  fieldManager,
  isMigrating,
  leftoverVersions,
  migratingAnnotation,
  upgradingAnnotation,
} from './crd.js';
import { listDependents, repoint, strandedBy } from './dependents.js';
import { changeEach } from './each.js';
import { lossesInWebhook } from './losses.js';
import { needsRepair, rewrite } from './objects.js';
import { changesStorage, type InstallPlan, type Upgrade } from './plan.js';
import {
  isInPlace,
  keepingStoredVersions,
  serving,
  storing,
  withoutConversion,
  withoutRequiredSpecFields,
  withVersionsOf,
} from './stages.js';
import { readStored, withEarlierCopies } from './stored.js';
import { noteBackup, replaceCrd, trimStoredVersions } from './write-crd.js';

export interface Listener {
  readonly note: (message: string) => void;
  readonly warn: (message: string) => void;
}

export interface MigrationResult {
  /** Why the CRD serves the new version but still stores the old one. */
  readonly heldBy?: 'webhook' | 'losses';
  readonly rewritten: number;
}

/** Each API server learns of a new storage version by itself, and none says when it has. */
const settleMilliseconds = 1000;

/**
 * Upgrades one CRD and its objects, which are already in the backup. Each step works out what is
 * left to do from the cluster, so a run that was cut short anywhere is finished by the next.
 */
export class Migration {
  private readonly crd: Crd;
  private live: LiveObject;
  private objects: readonly LiveObject[];

  constructor(
    private readonly client: ClusterClient,
    private readonly upgrade: Upgrade,
    private readonly plan: InstallPlan,
    private readonly listener: Listener,
  ) {
    ({ crd: this.crd, live: this.live, objects: this.objects } = upgrade);
  }

  async run(): Promise<MigrationResult> {
    if (this.upgrade.byWebhook) {
      const heldBy = await this.switchWithWebhook();
      if (heldBy) {
        await noteBackup(this.client, this.crd, null);
        return { heldBy, rewritten: 0 };
      }
    } else {
      await this.switchWithoutWebhook();
    }
    const rewritten = await this.rewriteObjects();
    await this.repointDependents();
    if (leftoverVersions(this.live).length > 0) await trimStoredVersions(this.client, this.crd);
    await replaceCrd(this.client, this.crd);
    await waitUntilServed(this.client, this.crd.metadata.name);
    return { rewritten };
  }

  /** The old manager cannot convert to the new version, so the old one is stored until it is gone. */
  private async switchWithWebhook(): Promise<MigrationResult['heldBy']> {
    const switched = keepingStoredVersions(this.crd, this.live);
    if (changesStorage(this.upgrade)) {
      await this.write(storing(switched, storageVersion(this.live)));
      const losses = lossesInWebhook(this.crd, this.objects);
      for (const loss of losses) this.listener.warn(`In OpenYurt's conversion, ${loss}`);
      if (!(await this.webhookConverts())) return 'webhook';
      if (losses.length > 0 && !this.plan.request.allowDataLoss) return 'losses';
    }
    await this.repointDependents();
    await this.write(switched);
    return undefined;
  }

  private async webhookConverts(): Promise<boolean> {
    const resource = resourceOf(this.crd);
    const sample = this.objects.find(({ apiVersion }) => apiVersion !== resource.apiVersion);
    if (sample === undefined) {
      // With nothing to try it on, only a manager that is known to be older holds the change back.
      const release = this.plan.upstream.manager?.release;
      const known = findDefinition(resource.apiVersion, resource.kind)?.served;
      return release === undefined || known === undefined || known.includes(releaseOf(release));
    }
    const read = this.client.get(resource, sample.metadata, { retries: 0 });
    return (await read.then(() => true, ignoring('conversion-webhook'))) ?? false;
  }

  private async switchWithoutWebhook(): Promise<void> {
    const next = changesStorage(this.upgrade) ? withoutRequiredSpecFields(this.crd) : this.crd;
    const switched = withoutConversion(keepingStoredVersions(next, this.live));
    const isMoving = storageVersion(this.live) !== storageVersion(this.crd);
    await this.observe();
    if (isMoving) await this.markObjects();
    await this.repointDependents();
    if (isMoving) await this.observe();
    await this.write(switched);
    // Someone may have written in the old version between the last reading and the switch.
    if (isMoving && (await this.hasUnseenWrites())) {
      await this.observe();
      await this.write(switched);
    }
  }

  /** Reads the objects again, through each version that they may be stored in, and saves the news. */
  private async observe(): Promise<void> {
    if (!usesWebhook(this.live)) await this.write(serving(this.live, leftoverVersions(this.live)));
    const read = await readStored(this.client, this.live);
    this.objects = withEarlierCopies(read, this.objects, this.live);
    const { backup } = this.plan;
    const { apiVersion } = resourceOf(this.crd);
    const objects = this.objects.filter(
      (object) => object.apiVersion !== apiVersion && backup.lacks(object),
    );
    if (objects.length === 0) return;
    const files = backup.add({ crds: [], objects }).join(', ');
    this.listener.note(`Added what the backup lacked to ${files}.`);
  }

  /** Tells our controllers to leave each object alone until it is converted. */
  private async markObjects(): Promise<void> {
    const resource = resourceOf(this.live);
    // A write would erase an object that is stored in yet another version.
    const due = this.objects.filter(
      (object) => object.apiVersion === resource.apiVersion && !isMigrating(object),
    );
    const patch = { metadata: { annotations: { [migratingAnnotation]: resource.apiVersion } } };
    // Nobody else can write an object that cannot be converted, so it needs no mark.
    await changeEach(this.client, resource, due, (object) =>
      this.client
        .amend(resource, object, patch, { fieldManager })
        .catch(ignoring('conversion-webhook')),
    );
  }

  private async hasUnseenWrites(): Promise<boolean> {
    const seen = new Map(this.objects.map(({ metadata }) => [metadata.uid, metadata.generation]));
    const items = await this.client.list(resourceOf(this.live), { metadataOnly: true });
    return items.some(({ metadata }) => seen.get(metadata.uid) !== metadata.generation);
  }

  /** Both versions are served meanwhile: the garbage collector takes a 404 for a deleted owner. */
  private async repointDependents(): Promise<void> {
    const stranded = strandedBy(this.crd, await listDependents(this.client));
    if (stranded.length === 0) return;
    const version = [storageVersion(this.crd)];
    if (!servedVersions(this.live).includes(storageVersion(this.crd))) {
      await this.write(serving(withVersionsOf(this.live, this.crd, version), version));
    }
    await repoint(this.client, this.crd, stranded);
  }

  private async rewriteObjects(): Promise<number> {
    const { client, crd } = this;
    const resource = resourceOf(crd);
    const earlier = this.upgrade.byWebhook ? [] : this.objects;
    const copies = new Map(earlier.map((object) => [object.metadata.uid, object]));
    const isMixed = leftoverVersions(this.live).length > 0;
    const items = await client.list(resource);
    const due = items.filter((object) => isMixed || needsRepair(object, crd));
    const rewriting = { client, crd, warn: this.listener.warn };
    await changeEach(client, resource, due, (object) =>
      rewrite(object, copies.get(object.metadata.uid), rewriting),
    );
    return due.length;
  }

  /** Writes a CRD that is a stage on the way, and so still names the backup. */
  private async write(stage: Crd): Promise<void> {
    if (isInPlace(stage, this.live)) return;
    const isSwitch = storageVersion(stage) !== storageVersion(this.live);
    const { metadata } = stage;
    const annotations = { ...metadata.annotations, [upgradingAnnotation]: this.plan.backup.path };
    this.live = await replaceCrd(this.client, { ...stage, metadata: { ...metadata, annotations } });
    await waitUntilServed(this.client, metadata.name);
    if (isSwitch && this.objects.length > 0) await pause(settleMilliseconds);
  }
}
