// `status --watch`.
import { ClusterClient } from '@yurt-toolkit/cluster';
import {
  followSnapshots,
  type ResourceHealth,
  type Selection,
  type Snapshot,
} from '@yurt-toolkit/cluster/status';
import { deepEqual, titleOf } from '@yurt-toolkit/core/model';
import { whileConnected } from '../cluster/connect.js';
import type { StatusOptions } from '../definitions/status.js';
import { print, sanitizeLines, whenOutputCloses } from '../terminal/index.js';
import { formatStatus, type StatusReport } from './report.js';

/** Text shows each resource that changed. JSON gives the whole report again, on one line. */
export async function watch(
  client: ClusterClient,
  selection: Selection,
  options: StatusOptions,
  reportOn: (snapshot: Snapshot) => StatusReport,
): Promise<void> {
  let shown: StatusReport | undefined;
  for await (const snapshot of whileConnected(
    followSnapshots(client, selection, whenOutputCloses()),
  )) {
    const report = reportOn(snapshot);
    if (deepEqual(report, shown)) continue;
    const isWhole = options.output === 'json';
    await print(isWhole ? formatStatus(report, options) : formatChanges(shown, report, options));
    shown = report;
  }
}

function formatChanges(
  before: StatusReport | undefined,
  after: StatusReport,
  options: StatusOptions,
): string {
  const textOf = (resource: ResourceHealth | undefined): string =>
    resource ? formatStatus({ resources: [resource], missingPools: [] }, options) : '';
  const old = new Map(before?.resources.map((resource) => [titleOf(resource), resource]));
  const now = new Set(after.resources.map(titleOf));
  const changed = after.resources.filter((one) => textOf(one) !== textOf(old.get(titleOf(one))));
  const isSameMissing = deepEqual(before?.missingPools, after.missingPools);
  const missingPools = isSameMissing ? [] : after.missingPools;
  const gone = options.pool === undefined ? 'deleted' : 'no longer in the pool';
  const farewells = [
    ...changed.filter((one) => textOf(one) === '').map((one) => `${titleOf(one)}  no problems\n`),
    ...[...old.keys()].filter((title) => !now.has(title)).map((title) => `${title}  ${gone}\n`),
  ];
  const text = formatStatus({ resources: changed, missingPools }, options);
  return text || farewells.length > 0 ? `${text}${sanitizeLines(farewells.join(''))}\n` : '';
}
