import type { ClusterClient } from '@yurt-toolkit/cluster';
import type { Step } from '@yurt-toolkit/cluster/apply';
import { pollHealth, type ResourceHealth, rollsOut } from '@yurt-toolkit/cluster/status';
import type { Settings } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../frame/exit-status.js';
import { coloursFor, sanitize, print, printError, printNote, stderr } from '../terminal/index.js';
import { formatHealth, poolProgress, resourceName } from './health.js';

/** Follows the rollouts that the steps started, with a line on stderr whenever a pool moves. */
export async function waitForRollouts(
  client: ClusterClient,
  steps: readonly Step[],
  settings: Settings,
  timeout: number,
): Promise<ExitStatus> {
  const awaited = steps.filter(rollsOut);
  if (awaited.length === 0) return exitStatus.success;
  const signal = timeout > 0 ? AbortSignal.timeout(timeout) : undefined;
  const said = new Map<string, string>();
  let latest: readonly ResourceHealth[] | undefined;
  for await (latest of pollHealth(client, awaited, settings, signal)) {
    for (const resource of latest) sayWhatChanged(resource, said);
    if (latest.length < awaited.length) {
      printError('An object was deleted while its rollout was awaited. Apply it again.');
      return exitStatus.refused;
    }
    if (latest.some(({ state }) => state !== 'ready')) continue;
    await print(latest.map((resource) => `${sanitize(resourceName(resource))} ready\n`).join(''));
    return exitStatus.success;
  }

  const unready = latest?.filter(({ state }) => state !== 'ready') ?? [];
  printError(
    `Everything was applied, but the rollout did not finish within ${timeout / 1000}s. Follow it with "kubectl yurt status --watch", or raise --timeout.`,
  );
  const colours = coloursFor(stderr);
  await print(unready.map((resource) => formatHealth(resource, colours)).join(''), stderr);
  return exitStatus.refused;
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
