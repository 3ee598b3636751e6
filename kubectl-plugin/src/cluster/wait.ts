import type { ClusterClient } from '@yurt-toolkit/cluster';
import type { StepResult } from '@yurt-toolkit/cluster/apply';
import {
  type Awaited,
  type Outcome,
  outcomeOf,
  pollHealth,
  type ResourceHealth,
  rollsOut,
} from '@yurt-toolkit/cluster/status';
import { planNameOf } from '@yurt-toolkit/core/kinds';
import { deepEqual, type Settings } from '@yurt-toolkit/core/model';
import { findDefinition } from '@yurt-toolkit/schemas';
import { titleOf } from '@yurt-toolkit/workspace/comparison';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { waitForStages } from '../rollout/wait.js';
import { printError, printWarning } from '../terminal/index.js';
import type { Forecast } from './forecast.js';
import { reportOutcome, WaitProgress } from './wait-report.js';

/** A controller retries, and a cache lags. So an end other than "all ready" must last this long. */
const settleMilliseconds = 3000;

/** Follows the rollouts that a run started, until they are done, stuck for good or out of time. */
export async function waitForRollouts(
  client: ClusterClient,
  results: readonly StepResult[],
  forecast: Forecast,
  settings: Settings,
  timeout: number,
): Promise<ExitStatus> {
  const applied = results.map(({ step }) => step).filter(rollsOut);
  const all = [...applied, ...affectedResources(forecast)];
  const signal = timeout > 0 ? AbortSignal.timeout(timeout) : undefined;
  const isStaged = stagedAmong(forecast);
  const unreached = new Set<string>();
  const conclude = (): ExitStatus => requireProof(all, results, unreached);
  for (const address of all.filter(isStaged)) {
    const outcome = await waitForStages(client, address, settings, signal);
    if (outcome === 'offline') unreached.add(titleOfAwaited(address));
    else if (outcome !== 'done') return exitStatus.refused;
  }
  const awaited = all.filter((address) => !isStaged(address));
  if (awaited.length === 0) return conclude();
  const edited = editedTitles(results);
  warnOfBlindSpots(edited, forecast);
  const outdated = outdatedWorkloads(edited, forecast);
  const progress = new WaitProgress();
  let latest: readonly ResourceHealth[] = [];
  let standing: { outcome: Outcome; since: number } = { outcome: 'under-way', since: 0 };
  for await (latest of pollHealth(client, awaited, { settings, outdated, signal })) {
    if (latest.length < awaited.length) {
      printError('An object was deleted while its rollout was awaited. Apply it again.');
      return exitStatus.refused;
    }
    const outcome = outcomeOf(latest);
    if (outcome !== standing.outcome) standing = { outcome, since: performance.now() };
    const hasLasted = performance.now() - standing.since >= settleMilliseconds;
    if (outcome === 'ready' || (outcome !== 'under-way' && hasLasted)) break;
    progress.show(latest);
  }
  for (const { kind, namespace, name } of latest.filter(isWhollyOffline)) {
    unreached.add(titleOf({ kind, metadata: { namespace, name } }));
  }
  const status = await reportOutcome(standing.outcome, latest, timeout);
  return status === exitStatus.success ? conclude() : status;
}

function isWhollyOffline({ pools }: ResourceHealth): boolean {
  return pools.length > 0 && pools.every(({ offline }) => offline);
}

/** Offline pools are no failure, but some pool must have shown that what this run changed runs. */
function requireProof(
  awaited: readonly Awaited[],
  results: readonly StepResult[],
  unreached: ReadonlySet<string>,
): ExitStatus {
  const unchanged = new Set(
    results.flatMap(({ outcome, step }) => (outcome === 'unchanged' ? titleOfAwaited(step) : [])),
  );
  const titles = awaited.map(titleOfAwaited);
  const changed = titles.filter((title) => !unchanged.has(title));
  const witnesses = changed.length > 0 ? changed : titles;
  if (unreached.size === 0 || witnesses.some((title) => !unreached.has(title))) {
    return exitStatus.success;
  }
  printError(
    'Everything was applied, but every pool that it concerns is offline, so nothing shows that it runs. Check their nodes, and follow it with "kubectl yurt status --problems --watch".',
  );
  return exitStatus.refused;
}

function titleOfAwaited({ resource: { kind }, namespace, name }: Awaited): string {
  return titleOf({ kind, metadata: { namespace, name } });
}

/** One outside the input counts only if the input restarts its pods. A new pool waits for no stage. */
function stagedAmong({ diffs, isInInput }: Forecast): (awaited: Awaited) => boolean {
  const staged = diffs.filter(({ resource, target, staging }) => {
    const hasPlan = target.openyurt === 'embedded' && planNameOf(resource) !== undefined;
    return isInInput(resource) ? hasPlan : staging !== undefined;
  });
  const titles = new Set(staged.map(({ resource }) => titleOf(resource)));
  return (awaited) => titles.has(titleOfAwaited(awaited));
}

/**
 * Resources outside the input, in the pools that change and in the input's NodePools. The second
 * keeps a repeated run from passing while a new site still does not work.
 */
function affectedResources({ diffs, isInInput, nodePools }: Forecast): Awaited[] {
  return diffs.flatMap(({ resource, pools, isGone }) => {
    const definition = findDefinition(resource.apiVersion, resource.kind);
    const names = pools
      .filter(({ pool, change }) => change !== 'none' || nodePools.has(pool))
      .map(({ pool }) => pool);
    if (!definition || isGone || isInInput(resource) || names.length === 0) return [];
    const { name = '', namespace } = resource.metadata;
    return [{ resource: definition, name, namespace, pools: new Set(names) }];
  });
}

/** A resource with a new spec says itself when it has been acted on. For others, only workloads do. */
function outdatedWorkloads(edited: ReadonlySet<string>, { diffs }: Forecast): Map<string, number> {
  const workloads = diffs
    .filter(({ resource }) => !edited.has(titleOf(resource)))
    .flatMap(({ pools }) => pools.flatMap(({ outdated }) => outdated ?? []));
  return new Map(workloads.map(({ metadata }) => [metadata.uid, metadata.generation ?? 0]));
}

function warnOfBlindSpots(edited: ReadonlySet<string>, { diffs }: Forecast): void {
  for (const { resource, target } of diffs) {
    const isSilent = resource.kind === 'PlatformAdmin' && target.openyurt !== 'embedded';
    if (!isSilent || !edited.has(titleOf(resource))) continue;
    printWarning(
      `OpenYurt does not report when it has acted on ${titleOf(resource)}, and its components are not known. To wait for their new pods, add --edgex-catalogue.`,
    );
  }
}

function editedTitles(results: readonly StepResult[]): Set<string> {
  return new Set(
    results.flatMap(({ step: { live }, object }) =>
      live && object && !deepEqual(live.spec, object.spec) ? titleOf(object) : [],
    ),
  );
}
