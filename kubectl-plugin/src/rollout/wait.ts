import type { ClusterClient } from '@yurt-toolkit/cluster';
import { displayName } from '@yurt-toolkit/cluster/apply';
import type { RolloutOutcome } from '@yurt-toolkit/cluster/rollout';
import type { Awaited } from '@yurt-toolkit/cluster/status';
import type { Settings } from '@yurt-toolkit/core/model';
import { describeReach } from '../cluster/wait-report.js';
import {
  coloursFor,
  print,
  printError,
  printWarning,
  sanitize,
  stderr,
} from '../terminal/index.js';
import { followStages, formatReport } from './follow.js';

/** `apply --wait` for a resource with a plan. It prints how the rollout ends. */
export async function waitForStages(
  client: ClusterClient,
  address: Awaited,
  settings: Settings,
  signal: AbortSignal = new AbortController().signal,
): Promise<RolloutOutcome> {
  const { resource, namespace = client.namespace, name } = address;
  const report = await followStages(
    client,
    { kind: resource.kind, namespace, name },
    settings,
    signal,
  );
  if (report?.outcome === 'done' || report?.outcome === 'offline') {
    const { outcome, counts, stages, message } = report;
    const reached = stages.flatMap(({ pools }) => pools).length - counts.offline;
    await print(`${sanitize(displayName(address))} ${describeReach(reached, counts.offline)}\n`);
    if (counts.offline > 0) printWarning(`${name}: ${message}`);
    return outcome;
  }
  if (report) await print(formatReport(report, coloursFor(stderr)), stderr);
  const follow = `kubectl yurt rollout status ${resource.kind.toLowerCase()}/${name} -n ${namespace}`;
  printError(
    report?.outcome === 'stalled'
      ? 'Everything was applied, but the rollout has stalled.'
      : `Everything was applied, but the rollout did not finish in time. Raise --timeout, or follow it with "${follow}".`,
  );
  return report?.outcome ?? 'under-way';
}
