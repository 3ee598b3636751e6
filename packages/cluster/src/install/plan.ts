import { existsSync } from 'node:fs';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { builtIn, webhookResources } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { resourceOf, servedVersions, storageVersion, usesWebhook } from '../api/crd-spec.js';
import { findUpstream, signOf, type Upstream } from '../target/upstream.js';
import { Backup } from './backup.js';
import { backupNamedBy, type Crd, isOurs, leftoverVersions, managedByLabel } from './crd.js';
import { listDependents, strandedBy } from './dependents.js';
import { needsRepair } from './objects.js';
import {
  conversionSource,
  finalCrd,
  isInPlace,
  servingOnlyStored,
  withoutConversion,
} from './stages.js';
import { readStored, withEarlierCopies } from './stored.js';

export interface InstallRequest {
  readonly crds: readonly Crd[];
  readonly upgrade: boolean;
  /** Returns our CRDs to one served version each, and removes our webhooks. Without `upgrade`, that is all. */
  readonly dropConversion: boolean;
  readonly allowDataLoss: boolean;
  /** The file that the user chose. It overrides the one that an interrupted upgrade names. */
  readonly backupFile: string | undefined;
  readonly defaultBackupFile: string;
}

export interface Upgrade {
  readonly action: 'upgrade';
  /** The CRD as it will be left. */
  readonly crd: Crd;
  readonly live: LiveObject;
  /** Each in a version that shows all of it. */
  readonly objects: readonly LiveObject[];
  /** Whether the CRD's webhook converts the objects. Otherwise we do. */
  readonly byWebhook: boolean;
}

export type Change = Upgrade | { readonly action: 'create' | 'leave'; readonly crd: Crd };

export interface InstallPlan {
  readonly request: InstallRequest;
  readonly changes: readonly Change[];
  readonly upgrades: readonly Upgrade[];
  /** Those to be deleted. */
  readonly webhookConfigurations: readonly LiveObject[];
  readonly upstream: Upstream;
  readonly backup: Backup;
}

/** Decides what to do with each CRD. It only reads. */
export async function planInstall(
  client: ClusterClient,
  request: InstallRequest,
): Promise<InstallPlan> {
  const wanted = ownersLast(request.crds);
  const [lives, upstream, webhookConfigurations] = await Promise.all([
    Promise.all(wanted.map(({ metadata }) => client.get(builtIn.crds, metadata))),
    findUpstream(client),
    request.dropConversion ? listOwnWebhooks(client) : [],
  ]);
  const changesLive = request.upgrade || request.dropConversion;
  const named = lives.flatMap((live) => (live && changesLive ? (backupNamedBy(live) ?? []) : []));
  const backup = new Backup(
    request.backupFile ?? named.find(existsSync) ?? request.defaultBackupFile,
  );
  const dependents = changesLive && lives.some(Boolean) ? await listDependents(client) : [];

  // OpenYurt's manager needs versions that our CRDs do not serve.
  const keepsUpstreams = request.dropConversion || signOf(upstream) !== undefined;
  const changes: Change[] = [];
  for (const [index, crd] of wanted.entries()) {
    const live = lives[index];
    if (live === undefined) {
      if (request.upgrade || !request.dropConversion) changes.push({ action: 'create', crd });
    } else if (!changesLive || (isOurs(crd) && !isOurs(live) && keepsUpstreams)) {
      changes.push({ action: 'leave', crd: live });
    } else {
      const next = request.upgrade ? crd : withoutConversion(servingOnlyStored(live));
      const upgrade = await planUpgrade(client, next, live, { ...request, backup });
      const isDue = hasWork(upgrade) || strandedBy(upgrade.crd, dependents).length > 0;
      changes.push(isDue ? upgrade : { action: 'leave', crd: live });
    }
  }
  const upgrades = changes.filter((change) => change.action === 'upgrade');
  return { request, changes, upgrades, webhookConfigurations, upstream, backup };
}

/** A PlatformAdmin's YurtAppSets are written when it is converted, so they must be done by then. */
function ownersLast(crds: readonly Crd[]): Crd[] {
  const rank = (crd: Crd): number => Number(resourceOf(crd).kind === 'PlatformAdmin');
  return crds.toSorted((left, right) => rank(left) - rank(right));
}

async function listOwnWebhooks(client: ClusterClient): Promise<LiveObject[]> {
  const lists = webhookResources.map((resource) =>
    client.list(resource, { labelSelector: `${managedByLabel.key}=${managedByLabel.value}` }),
  );
  return (await Promise.all(lists)).flat();
}

async function planUpgrade(
  client: ClusterClient,
  wanted: Crd,
  live: LiveObject,
  { backup, dropConversion }: { backup: Backup; dropConversion: boolean },
): Promise<Upgrade> {
  const isResumed = backupNamedBy(live) !== undefined;
  const original = isResumed ? backup.copyOf(live) : undefined;
  const crd = finalCrd(
    wanted,
    live,
    dropConversion ? wanted : conversionSource(wanted, live, original),
  );
  // A webhook is no help with a version that it may not know, or with objects stored in several.
  const isUniform =
    leftoverVersions(live).length === 0 && servedVersions(crd).includes(storageVersion(live));
  const byWebhook = usesWebhook(crd) && (usesWebhook(live) || isUniform);
  const earlier = isResumed && !byWebhook ? backup.objectsOf(live) : [];
  const objects = withEarlierCopies(await readStored(client, live), earlier, live);
  return { action: 'upgrade', crd, live, objects, byWebhook };
}

function hasWork(upgrade: Upgrade): boolean {
  const { crd, live, objects } = upgrade;
  return (
    !isInPlace(crd, live) ||
    backupNamedBy(live) !== undefined ||
    changesStorage(upgrade) ||
    objects.some((object) => needsRepair(object, crd))
  );
}

/** Whether some object may be stored in another version than the one it is to have. */
export function changesStorage({ crd, live }: Upgrade): boolean {
  return storageVersion(live) !== storageVersion(crd) || leftoverVersions(live).length > 0;
}
