import { count } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { waitUntilServed } from '../api/crds.js';
import { backupNamedBy, type Crd, fieldManager } from './crd.js';
import { type Listener, Migration, type MigrationResult } from './migration.js';
import type { InstallPlan } from './plan.js';
import { noteBackup } from './write-crd.js';

export interface InstallResult extends Partial<MigrationResult> {
  readonly object: Crd;
  readonly outcome: 'created' | 'configured' | 'unchanged' | 'deleted';
}

const outcomes = { create: 'created', upgrade: 'configured', leave: 'unchanged' } as const;

/** What `runInstall` would yield. */
export function predictInstall({ changes, webhookConfigurations }: InstallPlan): InstallResult[] {
  return [
    ...webhookConfigurations.map((object) => ({ object, outcome: 'deleted' as const })),
    ...changes.map(({ action, crd }) => ({ object: crd, outcome: outcomes[action] })),
  ];
}

/** Carries out a plan that has been checked. It stops at the first failure. */
export async function* runInstall(
  client: ClusterClient,
  plan: InstallPlan,
  listener: Listener,
): AsyncGenerator<InstallResult> {
  backUp(plan, listener);
  for (const { live } of plan.upgrades) await noteBackup(client, live, plan.backup.path);

  for (const object of plan.webhookConfigurations) {
    const { mutatingWebhooks, validatingWebhooks } = builtIn;
    const resource = object.kind === mutatingWebhooks.kind ? mutatingWebhooks : validatingWebhooks;
    await client.delete(resource, object.metadata, { preconditions: { uid: object.metadata.uid } });
    yield { object, outcome: 'deleted' };
  }
  for (const change of plan.changes) {
    const result = { object: change.crd, outcome: outcomes[change.action] };
    if (change.action === 'create') {
      await client.create(builtIn.crds, change.crd, { fieldManager });
      await waitUntilServed(client, change.crd.metadata.name);
    }
    if (change.action !== 'upgrade') yield result;
    else yield { ...result, ...(await new Migration(client, change, plan, listener).run()) };
  }
}

function backUp(
  { upgrades, webhookConfigurations, backup }: InstallPlan,
  { note }: Listener,
): void {
  const saved = upgrades.filter(({ live }) => backupNamedBy(live) && backup.copyOf(live));
  if (saved.length > 0) note(`Resuming the upgrade that was backed up to ${backup.path}.`);
  const fresh = upgrades.filter((upgrade) => !saved.includes(upgrade));
  const crds = fresh.map(({ live }) => live);
  const objects = fresh.flatMap((upgrade) => upgrade.objects);
  if (![...crds, ...objects, ...webhookConfigurations].some((each) => backup.lacks(each))) return;
  const files = backup.add({ crds, objects, webhookConfigurations }).join(', ');
  note(
    `Backed up ${count(crds.length, 'CRD')} and ${count(objects.length, 'object')} to ${files}.`,
  );
}
