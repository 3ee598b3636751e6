// The controller also counts earlier removals, so it may hold one that `apply` took for small.
import { type ClusterClient, ifReadable } from '@yurt-toolkit/cluster';
import { type Awaited, pollHealth, type ResourceHealth } from '@yurt-toolkit/cluster/status';
import { type Settings, titleOf } from '@yurt-toolkit/core/model';
import { findDefinition } from '@yurt-toolkit/schemas';
import { printError, printWarning } from '../terminal/index.js';
import type { Forecast } from './forecast.js';

/** The controller waits two seconds for further pools before it removes any. */
const patienceMilliseconds = 10_000;

/** Waits for our controller's answer to the input's removals. Gives false if it holds one. */
export async function areRemovalsAccepted(
  client: ClusterClient,
  forecast: Forecast,
  settings: Settings,
): Promise<boolean> {
  const leaving = leavingPools(forecast);
  if (leaving.length === 0) return true;
  const staying = await ifReadable(awaitAnswer(client, leaving, settings));
  if (staying?.length === 0) return true;
  const held = staying?.filter(({ state }) => state === 'stuck') ?? [];
  for (const resource of held) {
    printError(
      `Everything was applied, but ${titleOf(resource)} keeps its workloads. ${resource.reason ?? ''}`,
    );
  }
  if (held.length > 0) return false;
  printWarning(
    'The workloads are not known to be gone yet, and the controller may hold their removal. See "kubectl yurt status -A".',
  );
  return true;
}

function leavingPools({ diffs }: Forecast): Awaited[] {
  return diffs.flatMap(({ resource, pools, target, isGone }) => {
    const definition = findDefinition(resource.apiVersion, resource.kind);
    const names = pools
      .filter(({ change, isPending }) => change === 'delete' && !isPending)
      .map(({ pool }) => pool);
    if (!definition || isGone || target.openyurt !== 'embedded' || names.length === 0) return [];
    const { name = '', namespace } = resource.metadata;
    return [{ resource: definition, name, namespace, pools: new Set(names) }];
  });
}

/** The resources that still run in those pools, or nothing if the cluster never answered. */
async function awaitAnswer(
  client: ClusterClient,
  leaving: readonly Awaited[],
  settings: Settings,
): Promise<ResourceHealth[] | undefined> {
  const signal = AbortSignal.timeout(patienceMilliseconds);
  let staying: ResourceHealth[] | undefined;
  for await (const latest of pollHealth(client, leaving, {
    settings,
    outdated: new Map(),
    signal,
  })) {
    staying = latest.filter(({ pools }) => pools.length > 0);
    if (staying.every(({ state }) => state === 'stuck')) break;
  }
  return staying;
}
