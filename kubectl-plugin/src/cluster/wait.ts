import type { ClusterClient } from '@yurt-toolkit/cluster';
import type { StepResult } from '@yurt-toolkit/cluster/apply';
import {
  type Awaited,
  pollHealth,
  type ResourceHealth,
  rollsOut,
} from '@yurt-toolkit/cluster/status';
import { deepEqual, type Settings } from '@yurt-toolkit/core/model';
import { findDefinition } from '@yurt-toolkit/schemas';
import { titleOf } from '@yurt-toolkit/workspace/comparison';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import {
  coloursFor,
  print,
  printError,
  printNote,
  printWarning,
  sanitize,
  stderr,
} from '../terminal/index.js';
import type { Forecast } from './forecast.js';
import { formatHealth, poolProgress, resourceName } from './health.js';

/** Follows the rollouts that a run started, with a line on stderr whenever a pool moves. */
export async function waitForRollouts(
  client: ClusterClient,
  results: readonly StepResult[],
  forecast: Forecast,
  settings: Settings,
  timeout: number,
): Promise<ExitStatus> {
  const applied = results.map(({ step }) => step).filter(rollsOut);
  const awaited = [...applied, ...affectedResources(forecast)];
  if (awaited.length === 0) return exitStatus.success;
  const edited = editedTitles(results);
  warnOfBlindSpots(edited, forecast);
  const signal = timeout > 0 ? AbortSignal.timeout(timeout) : undefined;
  const outdated = outdatedWorkloads(edited, forecast);
  const said = new Map<string, string>();
  let latest: readonly ResourceHealth[] | undefined;
  for await (latest of pollHealth(client, awaited, { settings, outdated, signal })) {
    for (const resource of latest) sayWhatChanged(resource, said);
    if (latest.length < awaited.length) {
      printError('An object was deleted while its rollout was awaited. Apply it again.');
      return exitStatus.refused;
    }
    if (latest.some(({ state }) => state !== 'ready')) continue;
    await print(latest.map(describeDone).join(''));
    return exitStatus.success;
  }

  const unready = latest?.filter(({ state }) => state !== 'ready') ?? [];
  const advice = unready.some(({ state }) => state === 'stuck')
    ? 'Repair what is stuck below, and follow it with "kubectl yurt status --watch".'
    : 'Follow it with "kubectl yurt status --watch", or raise --timeout.';
  printError(
    `Everything was applied, but the rollout did not finish within ${timeout / 1000}s. ${advice}`,
  );
  const colours = coloursFor(stderr);
  await print(unready.map((resource) => formatHealth(resource, colours)).join(''), stderr);
  return exitStatus.refused;
}

/** A resource that was awaited only in pools that it has left may now run nowhere. */
function describeDone(resource: ResourceHealth): string {
  const hasLeft = resource.tally.unit === 'pools' && resource.tally.total === 0;
  return `${sanitize(resourceName(resource))} ${hasLeft ? 'has left those pools' : 'ready'}\n`;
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

function sayWhatChanged(resource: ResourceHealth, said: Map<string, string>): void {
  const name = resourceName(resource);
  const say = (subject: string, progress: string | undefined): void => {
    const key = `${resource.namespace ?? ''}/${subject}`;
    if (progress === undefined || said.get(key) === progress) return;
    said.set(key, progress);
    printNote(sanitize(`${subject}: ${progress}`));
  };
  const { ready, total, unit } = resource.tally;
  say(name, resource.reason ?? (unit === 'pools' ? undefined : `${ready}/${total} ${unit} ready`));
  for (const pool of resource.pools) say(`${name}, pool ${pool.name}`, poolProgress(pool));
}
