import { ifReadable } from '@yurt-toolkit/cluster';
import type { StepResult } from '@yurt-toolkit/cluster/apply';
import { hasStalled, isUnderWay, type RolloutReport } from '@yurt-toolkit/cluster/rollout';
import {
  type Outcome,
  outcomeOf,
  pollHealth,
  type ResourceHealth,
} from '@yurt-toolkit/cluster/status';
import { Refusal, titleOf } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { ClusterInput } from '../cluster/input.js';
import { followStages } from '../rollout/follow.js';
import { printWarning } from '../terminal/index.js';
import {
  awaitedAfter,
  editedTitles,
  leavingPools,
  outdatedWorkloads,
  requireProof,
  stagedAmong,
  warnOfBlindSpots,
} from './awaited.js';
import type { Forecast } from './forecast.js';
import { reportOutcome, reportStages, WaitProgress } from './wait-report.js';

/** A controller retries, and a cache lags. So an end other than "all ready" must last this long. */
const settleMilliseconds = 3000;

/** The controller waits two seconds for further pools before it removes any. */
const removalMilliseconds = 10_000;

/** Follows the rollouts that a run started, until they are done, stuck for good or out of time. */
export async function waitForRollouts(
  { client, settings }: ClusterInput,
  results: readonly StepResult[],
  forecast: Forecast,
  timeout: number,
): Promise<ExitStatus> {
  const all = awaitedAfter(results, forecast);
  const isStaged = stagedAmong(forecast);
  const staged = all.filter(isStaged).map(({ resource, namespace = client.namespace, name }) => ({
    kind: resource.kind,
    namespace,
    name,
  }));
  const plain = all.filter((address) => !isStaged(address));
  const edited = editedTitles(results);
  const outdated = outdatedWorkloads(edited, forecast);
  warnOfBlindSpots(edited, forecast);

  // It fires when time is up, or when one half has failed.
  const stop = new AbortController();
  const { signal } = stop;
  if (timeout > 0) setTimeout(() => stop.abort(), timeout).unref();
  // The stages have the screen until they are through.
  let progress = staged.length === 0 ? new WaitProgress() : undefined;
  const awaitStages = async (): Promise<RolloutReport[]> => {
    const last = await followStages(client, staged, settings, signal);
    if (last.some(hasStalled)) stop.abort();
    progress = new WaitProgress();
    return last;
  };
  const awaitPools = async (): Promise<Ending> => {
    const polls = pollHealth(client, plain, { settings, outdated, signal });
    const ending = await endOf(polls, plain.length, (latest) => progress?.show(latest));
    if (ending.outcome === 'needs-repair') stop.abort();
    return ending;
  };
  const [reports, { outcome, resources }] = await Promise.all([
    staged.length > 0 ? awaitStages() : [],
    plain.length > 0 ? awaitPools() : { outcome: 'ready' as const, resources: [] },
  ]);

  // What the other half's failure has cut short has not run out of time.
  const areStagesDone = await reportStages(
    outcome === 'needs-repair' ? reports.filter((one) => !isUnderWay(one)) : reports,
  );
  if (outcome === 'under-way' && reports.some(hasStalled)) return exitStatus.refused;
  const arePoolsDone = await reportOutcome(outcome, resources, timeout);
  if (!areStagesDone || !arePoolsDone) return exitStatus.refused;
  if (reports.length < staged.length) {
    throw new Refusal(
      'Everything was applied, but the rollout could not be read in time. Raise --timeout.',
    );
  }
  const unreached = [
    ...reports.filter((one) => one.outcome === 'offline'),
    ...resources.filter(isWhollyOffline),
  ];
  requireProof(all, results, new Set(unreached.map(titleOf)));
  return exitStatus.success;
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
      throw new Refusal('An object was deleted while its rollout was awaited. Apply it again.');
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

/**
 * Waits for our controller's answer to the input's removals. It also counts earlier ones, so it may
 * hold one that `apply` took for small.
 */
export async function awaitRemovals(
  { client, settings }: ClusterInput,
  forecast: Forecast,
): Promise<void> {
  const leaving = leavingPools(forecast);
  if (leaving.length === 0) return;
  const signal = AbortSignal.timeout(removalMilliseconds);
  const staying = await ifReadable(stayingAfter(pollHealth(client, leaving, { settings, signal })));
  if (staying?.length === 0) return;
  const holds = (staying ?? [])
    .filter(({ state }) => state === 'stuck')
    .map(
      (one) =>
        `Everything was applied, but ${titleOf(one)} keeps its workloads. ${one.reason ?? ''}`,
    );
  if (holds.length > 0) throw new Refusal(holds.join('\n'));
  printWarning(
    'The workloads are not known to be gone yet, and the controller may hold their removal. See "kubectl yurt status -A".',
  );
}

/** The resources that still run in those pools, or nothing if the cluster never answered. */
async function stayingAfter(
  polls: AsyncIterable<ResourceHealth[]>,
): Promise<ResourceHealth[] | undefined> {
  let staying: ResourceHealth[] | undefined;
  for await (const latest of polls) {
    staying = latest.filter(({ pools }) => pools.length > 0);
    if (staying.every(({ state }) => state === 'stuck')) break;
  }
  return staying;
}
