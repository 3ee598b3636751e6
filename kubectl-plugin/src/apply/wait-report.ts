// What `apply --wait` says while it waits, and when it ends.
import { displayName } from '@yurt-toolkit/cluster/apply';
import { hasStalled, type RolloutReport } from '@yurt-toolkit/cluster/rollout';
import {
  countStandings,
  describeTally,
  type Outcome,
  ownReason,
  podCounts,
  type ResourceHealth,
  standingOf,
  standingOfPool,
} from '@yurt-toolkit/cluster/status';
import { count } from '@yurt-toolkit/core/model';
import { formatReport } from '../rollout/follow.js';
import { formatHealth } from '../status/tree.js';
import {
  coloursFor,
  isTerminal,
  print,
  printError,
  printNote,
  printWarning,
  sanitize,
  showProgress,
  stderr,
  wrapNames,
} from '../terminal/index.js';

/** Until then, a controller that has not acted is only taking its turn. */
const patienceMilliseconds = 10_000;

/** One line that a terminal shows in place. A log gets it when it changes, and ever less often. */
export class WaitProgress {
  private readonly start = performance.now();
  private said = '';
  private nextLine = 0;

  show(resources: readonly ResourceHealth[]): void {
    const elapsed = performance.now() - this.start;
    const line = describeProgress(resources, elapsed >= patienceMilliseconds);
    if (isTerminal(stderr)) {
      showProgress(() => line);
    } else if (line !== this.said && elapsed >= this.nextLine) {
      printNote(sanitize(line));
      this.said = line;
      this.nextLine = elapsed * 1.5 + 2000;
    }
  }
}

export function describeProgress(
  resources: readonly ResourceHealth[],
  withReason: boolean,
): string {
  const open = resources.filter(isOpen);
  const first = open[0] ?? resources.find(({ state }) => state !== 'ready');
  if (first === undefined) return '';
  const others = open.length > 1 ? `, and for ${count(open.length - 1, 'other resource')}` : '';
  const { tally } = first;
  const { stuck } = countStandings(first.pools);
  const counts = `${describeTally(first)}${stuck > 0 ? `, ${stuck} stuck` : ''}`;
  const pool = first.pools.find((one) => !['ready', 'offline'].includes(standingOfPool(one)));
  const pods = pool?.workload ? `: ${podCounts(pool.workload).join(', ')}` : '';
  const subject = `${first.name}${pool ? `, pool ${pool.name}${pods}` : ''}`;
  const reason = withReason ? (ownReason(first) ?? pool?.reason) : undefined;
  // If no part is missing, the counts are still those of the spec before.
  const isStale = pool === undefined && (tally.unit === 'pools' || tally.ready >= tally.total);
  const line = isStale
    ? `Waiting for ${subject} to take up the change${others}.`
    : `${counts}. Waiting for ${subject}${others}.`;
  return reason ? `${line} ${reason}` : line;
}

function isOpen(resource: ResourceHealth): boolean {
  return !['ready', 'offline'].includes(standingOf(resource));
}

/** Gives false unless the outcome is a success. */
export async function reportOutcome(
  outcome: Outcome,
  resources: readonly ResourceHealth[],
  timeout: number,
): Promise<boolean> {
  if (outcome === 'ready' || outcome === 'ready-but-offline') {
    await print(resources.map(describeDone).join(''));
    warnOfOffline(resources);
    return true;
  }
  const open = resources.filter(isOpen);
  const layout = { colours: coloursFor(stderr), onlyProblems: true, isGrouped: true };
  await print(open.map((resource) => formatHealth(resource, layout)).join(''), stderr);
  const follow = 'follow it with "kubectl yurt status --problems --watch"';
  const isStuck = open.some((resource) => standingOf(resource) === 'stuck');
  const advice = isStuck
    ? `Repair what is stuck above, and ${follow}.`
    : `Raise --timeout, or ${follow}.`;
  const end = outcome === 'needs-repair' ? 'is stuck' : `did not finish within ${timeout / 1000}s`;
  printError(`Everything was applied, but the rollout ${end}. ${advice}`);
  return false;
}

/** For resources with a plan. Gives false unless each has ended well. */
export async function reportStages(reports: readonly RolloutReport[]): Promise<boolean> {
  const isOver = ({ outcome }: RolloutReport): boolean =>
    outcome === 'done' || outcome === 'offline';
  for (const report of reports.filter(isOver)) {
    const { name, counts, stages, message } = report;
    const reached = stages.flatMap(({ pools }) => pools).length - counts.offline;
    await print(
      `${sanitize(displayName(report, name))} ${describeReach(reached, counts.offline)}\n`,
    );
    if (counts.offline > 0) printWarning(`${name}: ${message}`);
  }
  const stalled = reports.filter(hasStalled);
  const open = stalled.length > 0 ? stalled : reports.filter((report) => !isOver(report));
  const [first] = open;
  if (first === undefined) return true;
  for (const report of open) await print(formatReport(report, coloursFor(stderr)), stderr);
  const follow = `kubectl yurt rollout status ${first.kind.toLowerCase()}/${first.name} -n ${first.namespace ?? ''}`;
  printError(
    stalled.length > 0
      ? 'Everything was applied, but the rollout has stalled.'
      : `Everything was applied, but the rollout did not finish in time. Raise --timeout, or follow it with "${follow}".`,
  );
  return false;
}

/** A resource that was awaited only in pools that it has left may now run nowhere. */
function describeDone(resource: ResourceHealth): string {
  const name = sanitize(displayName(resource, resource.name));
  const { tally, pools } = resource;
  if (tally.unit === 'pools' && tally.total === 0) return `${name} has left those pools\n`;
  const { ready, offline } = countStandings(pools);
  return `${name} ${describeReach(ready, offline)}\n`;
}

function describeReach(ready: number, offline: number): string {
  if (offline === 0) return 'ready';
  if (ready === 0) return `offline in ${count(offline, 'pool')}`;
  return `ready in ${count(ready, 'pool')}, ${offline} offline`;
}

function warnOfOffline(resources: readonly ResourceHealth[]): void {
  const pools = resources.flatMap((resource) => resource.pools.filter(({ offline }) => offline));
  const names = [...new Set(pools.map(({ name }) => name))];
  if (names.length === 0) return;
  const subject = count(names.length, 'pool is offline, and was', 'pools are offline, and were');
  const list = wrapNames(names).map((line) => `\n  ${line}`);
  printWarning(
    `${subject} not waited for. A pool catches up when its nodes are back.${list.join('')}`,
  );
}
