// What `status` prints of the health that it has read.
import { describeMissingPools, type MissingPool } from '@yurt-toolkit/cluster';
import { problemsOf, type ResourceHealth } from '@yurt-toolkit/cluster/status';
import type { StatusOptions } from '../definitions/status.js';
import { toJson } from '../reporters/json-list.js';
import { colours, sanitizeLines } from '../terminal/index.js';
import { formatHealth, formatNodePools, mostSinglePools } from './tree.js';

export interface StatusReport {
  readonly resources: readonly ResourceHealth[];
  readonly missingPools: readonly MissingPool[];
}

export function formatStatus(
  { resources, missingPools }: StatusReport,
  { output, problems, pool, watch }: StatusOptions,
): string {
  if (output === 'json') {
    const report = {
      resources: problems ? resources.flatMap((resource) => problemsOf(resource) ?? []) : resources,
      missingPools: missingPools.length > 0 ? missingPools : undefined,
    };
    return toJson(report, watch ? 0 : 2);
  }
  const layout = {
    colours,
    isWide: output === 'wide' || pool !== undefined,
    onlyProblems: problems,
  };
  const isShown = (resource: ResourceHealth): boolean =>
    !problems || problemsOf(resource) !== undefined;
  const nodePools = resources.filter(({ kind }) => kind === 'NodePool');
  const isGrouped = !layout.isWide && nodePools.filter(isShown).length > mostSinglePools;
  const single = resources.filter((one) => isShown(one) && !(isGrouped && one.kind === 'NodePool'));
  return [
    ...(isGrouped ? [formatNodePools(nodePools, layout)] : []),
    ...single.map((resource) => formatHealth(resource, layout)),
    ...(missingPools.length > 0 ? [sanitizeLines(`${describeMissingPools(missingPools)}\n`)] : []),
  ].join('\n');
}
