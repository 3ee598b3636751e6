import { Refusal } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { resourceOf, storageVersion } from '../api/crd-spec.js';
import { ClusterError, hasProblem } from '../errors/errors.js';
import { listed } from '../errors/wording.js';
import { controllerFor } from '../target/selection.js';
import { mayReconcile, signOf } from '../target/upstream.js';
import { backupNamedBy, fieldManager, hidesContent, isOurs, upgradingAnnotation } from './crd.js';
import { lossesUnder } from './losses.js';
import { type Change, changesStorage, type InstallPlan, type Upgrade } from './plan.js';
import { keepingStoredVersions, storing } from './stages.js';
import { replaceCrd } from './write-crd.js';

/** Throws a refusal if the plan could harm the cluster. It only reads. */
export async function checkPlan(client: ClusterClient, plan: InstallPlan): Promise<void> {
  if (plan.request.upgrade) checkOwnership(plan);
  for (const upgrade of plan.upgrades) {
    checkIsStaying(upgrade);
    checkBackup(upgrade, plan);
    checkControllerIsOff(upgrade, plan);
  }
  checkLosses(plan);
  // Where RBAC hides them, the search for the manager finds nothing, which proves nothing.
  if (plan.upgrades.length > 0) await client.list(builtIn.leases, { namespace: 'kube-system' });
}

/** Has the server judge the CRDs, and a write to one object of each kind, without making any. */
export async function dryRunOnServer(client: ClusterClient, plan: InstallPlan): Promise<void> {
  for (const change of plan.changes) {
    if (change.action === 'create') {
      await client.create(builtIn.crds, change.crd, { fieldManager, dryRun: true });
    }
    if (change.action !== 'upgrade') continue;
    await replaceCrd(client, keepingStoredVersions(change.crd, change.live), { dryRun: true });
    if (changesStorage(change) && !plan.request.dropConversion) await dryRunWrite(client, change);
  }
}

async function dryRunWrite(client: ClusterClient, { live, objects }: Upgrade): Promise<void> {
  const [object] = objects;
  if (object === undefined) return;
  try {
    await client.patch(resourceOf(live), object.metadata, {}, { dryRun: true });
  } catch (error) {
    // Any other refusal may be of this one object, or may end with the upgrade.
    if (hasProblem(error, 'admission-webhook', 'forbidden')) throw error;
    if (!(error instanceof ClusterError)) throw error;
  }
}

/** Refuses an upgrade of our CRDs that would have nothing of ours to work on. */
function checkOwnership({ request, changes, upstream, webhookConfigurations }: InstallPlan): void {
  // The CRD of plans stands beside anyone's, so only work on it counts.
  const isOwnWork = ({ action, crd }: Change): boolean =>
    resourceOf(crd).kind === 'RolloutPlan'
      ? action === 'upgrade'
      : action !== 'create' && isOurs(crd);
  if (changes.some(isOwnWork)) return;
  const sign = signOf(upstream);
  if (sign !== undefined && request.crds.some(isOurs)) {
    throw new Refusal(
      `OpenYurt's manager is installed (${sign}), and needs API versions that our CRDs do not serve. ` +
        `To upgrade its CRDs, name its release's files with -f. To move to the embedded controller, uninstall it first.`,
    );
  }
  if (request.dropConversion && webhookConfigurations.length === 0) {
    throw new Refusal(
      `--no-conversion changes only CRDs that "kubectl yurt install" made, and this cluster has none. ` +
        `To replace OpenYurt's CRDs with ours, leave the flag out.`,
    );
  }
}

function checkIsStaying({ live }: Upgrade): void {
  if (live.metadata.deletionTimestamp === undefined) return;
  throw new Refusal(
    `The CRD ${live.metadata.name} is being deleted. Wait until it is gone, then run this again.`,
  );
}

function checkBackup({ live }: Upgrade, { backup }: InstallPlan): void {
  const named = backupNamedBy(live);
  if (named === undefined || !hidesContent(live) || backup.copyOf(live)) return;
  const { name } = live.metadata;
  throw new Refusal(
    `The upgrade of ${name} was interrupted, and resumes from its backup ${named}. Name that file, or a copy, with --backup. ` +
      `If it is lost, run "kubectl annotate crd ${name} ${upgradingAnnotation}-" and then this again: ` +
      `that recovers each object that has not been written since.`,
  );
}

function checkControllerIsOff(upgrade: Upgrade, { upstream }: InstallPlan): void {
  const { kind } = resourceOf(upgrade.live);
  const readsBackEmpty =
    !upgrade.byWebhook && changesStorage(upgrade) && upgrade.objects.length > 0;
  if (!readsBackEmpty || !mayReconcile(upstream, kind)) return;
  throw new Refusal(
    `OpenYurt's manager (${signOf(upstream) ?? ''}) runs the ${kind} controller, which would act on objects that read back empty until they are converted. ` +
      `Put "-${controllerFor(kind) ?? ''}" first in its --controllers flag (the Helm value "controllers"), wait for the rollout, and run this again.`,
  );
}

function checkLosses({ upgrades, request }: InstallPlan): void {
  const losses = upgrades.flatMap(({ crd, live, objects, byWebhook }) => {
    // What a webhook would lose is at stake only in the upgrade's second half.
    const next = byWebhook ? storing(keepingStoredVersions(crd, live), storageVersion(live)) : crd;
    return lossesUnder(next, objects);
  });
  if (losses.length === 0 || request.allowDataLoss) return;
  throw new Refusal(
    `The new CRDs have no place for some stored data. Change these objects, or add --allow-data-loss to keep the data only in the backup:${listed(losses)}`,
  );
}
