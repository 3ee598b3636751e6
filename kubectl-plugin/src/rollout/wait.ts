import type { ClusterClient } from '@yurt-toolkit/cluster';
import { displayName } from '@yurt-toolkit/cluster/apply';
import type { Awaited } from '@yurt-toolkit/cluster/status';
import type { Settings } from '@yurt-toolkit/core/model';
import {
  coloursFor,
  print,
  printError,
  printWarning,
  sanitize,
  stderr,
} from '../terminal/index.js';
import { followStages, formatReport } from './follow.js';

/** `apply --wait` for a resource with a plan. Gives false, with the reason, unless it gets done. */
export async function waitForStages(
  client: ClusterClient,
  address: Awaited,
  settings: Settings,
  signal: AbortSignal = new AbortController().signal,
): Promise<boolean> {
  const { resource, namespace = client.namespace, name } = address;
  const report = await followStages(
    client,
    { kind: resource.kind, namespace, name },
    settings,
    signal,
  );
  if (report?.outcome === 'done') {
    await print(`${sanitize(displayName(address))} ready\n`);
    if (report.counts.offline > 0) printWarning(`${name}: ${report.message}`);
    return true;
  }
  if (report) await print(formatReport(report, coloursFor(stderr)), stderr);
  const follow = `kubectl yurt rollout status ${resource.kind.toLowerCase()}/${name} -n ${namespace}`;
  printError(
    report?.outcome === 'stalled'
      ? 'Everything was applied, but the rollout has stalled.'
      : `Everything was applied, but the rollout did not finish in time. Raise --timeout, or follow it with "${follow}".`,
  );
  return false;
}
