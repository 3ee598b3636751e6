import { type ClusterClient, ClusterError } from '@yurt-toolkit/cluster';
import type { StepResult } from '@yurt-toolkit/cluster/apply';
import { isUnderWay, type RolloutReport } from '@yurt-toolkit/cluster/rollout';
import {
  type Awaited,
  type Outcome,
  outcomeOf,
  pollHealth,
  type ResourceHealth,
  rollsOut,
} from '@yurt-toolkit/cluster/status';
import { planNameOf } from '@yurt-toolkit/core/kinds';
import { deepEqual, type Settings, titleOf } from '@yurt-toolkit/core/model';
import { findDefinition } from '@yurt-toolkit/schemas';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { followStages } from '../rollout/follow.js';
import { printError, printWarning } from '../terminal/index.js';
import type { Forecast } from './forecast.js';
import { reportOutcome, reportStages, WaitProgress } from './wait-report.js';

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
  const isStaged = stagedAmong(forecast);
  const staged = all.filter(isStaged).map(({ resource, namespace = client.namespace, name }) => ({
    kind: resource.kind,
    namespace,
    name,
  }));
  const plain = all.filter((address) => !isStaged(address));
  const edited = editedTitles(results);
  warnOfBlindSpots(edited, forecast);

  const failure = new AbortController();
  const signal = AbortSignal.any([
    failure.signal,
    ...(timeout > 0 ? [AbortSignal.timeout(timeout)] : []),
  ]);
  // The stages have the screen until they are through.
  let progress = staged.length === 0 ? new WaitProgress() : undefined;
  const awaitStages = async (): Promise<RolloutReport[]> => {
    const last = await followStages(client, staged, settings, signal);
    if (last.some(({ outcome }) => outcome === 'stalled')) failure.abort();
    progress = new WaitProgress();
    return last;
  };
  const awaitPools = async (): Promise<Ending> => {
    const polls = pollHealth(client, plain, {
      settings,
      outdated: outdatedWorkloads(edited, forecast),
      signal,
    });
    const ending = await endOf(polls, plain.length, (latest) => progress?.show(latest));
    if (ending.outcome === 'needs-repair') failure.abort();
    return ending;
  };
  const [reports, { outcome, resources }] = await Promise.all([
    staged.length > 0 ? awaitStages() : [],
    plain.length > 0 ? awaitPools() : { outcome: 'ready' as const, resources: [] },
  ]);

  // What another's failure has cut short has not run out of time.
  const isCutShort = failure.signal.aborted;
  const told =
    isCutShort && outcome === 'needs-repair' ? reports.filter((one) => !isUnderWay(one)) : reports;
  const areStagesDone = await reportStages(told);
  const arePoolsDone =
    !(isCutShort && outcome === 'under-way') && (await reportOutcome(outcome, resources, timeout));
  if (!areStagesDone || !arePoolsDone) return exitStatus.refused;
  if (reports.length < staged.length) {
    printError(
      'Everything was applied, but the rollout could not be read in time. Raise --timeout.',
    );
    return exitStatus.refused;
  }
  const unreached = [
    ...reports.filter((one) => one.outcome === 'offline'),
    ...resources.filter(isWhollyOffline),
  ];
  const titles = unreached.map(({ kind, namespace, name }) =>
    titleOf({ kind, metadata: { namespace, name } }),
  );
  return requireProof(all, results, new Set(titles));
}

interface Ending {
  readonly outcome: Outcome;
  readonly resources: readonly ResourceHealth[];
}

async function endOf(
  polls: AsyncIterable<ResourceHealth[]>,
  expected: number,
  show: (resources: readonly ResourceHealth[]) => void,
): Promise<Ending> {
  let resources: readonly ResourceHealth[] = [];
  let standing: { outcome: Outcome; since: number } = { outcome: 'under-way', since: 0 };
  for await (resources of polls) {
    if (resources.length < expected) {
      throw new ClusterError(
        'not-found',
        'An object was deleted while its rollout was awaited. Apply it again.',
      );
    }
    const outcome = outcomeOf(resources);
    if (outcome !== standing.outcome) standing = { outcome, since: performance.now() };
    const hasLasted = performance.now() - standing.since >= settleMilliseconds;
    if (outcome === 'ready' || (outcome !== 'under-way' && hasLasted)) break;
    show(resources);
  }
  return { outcome: standing.outcome, resources };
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
