import { type ClusterClient, newestServed } from '@yurt-toolkit/cluster';
import { confirmRemoval, fieldManager } from '@yurt-toolkit/cluster/apply';
import { LiveObjects, readFacts } from '@yurt-toolkit/cluster/facts';
import { type ChangedSet, type ChangeRequest, changeSet } from '@yurt-toolkit/core/author';
import { analyseObject } from '@yurt-toolkit/core/engine';
import {
  convert,
  createScope,
  type Scope,
  type WorkloadResource,
  writtenForm,
} from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { quote, quoteSome, Refusal, runtimeFor, type Settings } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import { dryRunSuffixes } from '../definitions/cluster-options.js';
import type { SetOptions } from '../definitions/set.js';
import { print, printNote, printWarning } from '../terminal/index.js';
import { describeOutcome, naming, type Subject } from './subject.js';

export function setOnCluster(
  { kind, name }: Subject,
  request: ChangeRequest,
  { dryRun = 'none', ...options }: SetOptions,
): Promise<void> {
  return runOnCluster(options, async (client) => {
    const { namespace } = client;
    const settings = { ...(await clusterSettings(client, options)), namespace };
    const definition = (await newestServed(client)).get(kind);
    const first = definition && (await client.get(definition, { namespace, name }));
    const absent = new Refusal(
      `There is no ${kind} ${quote(name)} in the namespace ${quote(namespace)}. Check -n, or list them with "kubectl yurt status -A".`,
    );
    if (definition === undefined || first === undefined) throw absent;
    const scope = await scopeAround(client, first, settings);

    const outcome = await client.withLatest(definition, first, async (live) => {
      const stored = live as unknown as WorkloadResource;
      const changed = change(stored, request, settings, scope);
      const { changes, losingClaims } = changed;
      if (losingClaims.length > 0 && !options.allowRemoval) {
        throw new Refusal(
          `Nothing was changed: this deletes volume claims, with their data, in ${quoteSome(losingClaims)}. If you mean it, add --allow-removal.`,
        );
      }
      if (changes.length > 0 && dryRun !== 'client') {
        const next = convert(changed.value as Resource, stored.apiVersion) as unknown as LiveObject;
        // Under the name of `apply`, whose next run then meets no conflict.
        const how = { fieldManager, dryRun: dryRun === 'server', onWarning: printWarning };
        await client.replace(definition, next, how);
      }
      const isHeld = losingClaims.length > 0 && runtimeFor(settings, kind) === 'embedded';
      if (isHeld && dryRun === 'none') await confirmRemoval(client, stored, losingClaims);
      return changed;
    });
    if (outcome === undefined) throw absent;
    await print(describeOutcome(first as unknown as Resource, outcome, dryRunSuffixes[dryRun]));
    if (outcome.changes.length > 0 && dryRun === 'none') {
      printNote("The next apply of the set's file undoes this. To keep it, run it with -f too.");
    }
  });
}

async function scopeAround(
  client: ClusterClient,
  set: LiveObject,
  settings: Settings,
): Promise<Scope> {
  const live = new LiveObjects(client);
  const facts = await readFacts(client, [analyseObject(set, settings)], { settings, live });
  return createScope(facts.supplied, { complete: facts.complete });
}

/** A set that is stored from v1alpha1 is edited as its author wrote it. */
function change(
  stored: WorkloadResource,
  request: ChangeRequest,
  settings: Settings,
  scope: Scope,
): ChangedSet {
  try {
    const written = convert(stored, writtenForm(stored).resource.apiVersion);
    return changeSet(written, request, { settings, scope });
  } catch (error) {
    throw naming(stored, error);
  }
}
