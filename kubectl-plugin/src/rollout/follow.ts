// A rollout on the screen, for `rollout status` and `apply --wait`.
import type { ClusterClient } from '@yurt-toolkit/cluster';
import {
  followRollouts,
  isUnderWay,
  type RolloutReport,
  type RolloutSubject,
  type StageReport,
} from '@yurt-toolkit/cluster/rollout';
import { count, type Settings, titleOf } from '@yurt-toolkit/core/model';
import { whileConnected } from '../cluster/connect.js';
import {
  type Colours,
  coloursFor,
  formatTree,
  isTerminal,
  printNote,
  sanitize,
  showStatusLine,
  stderr,
} from '../terminal/index.js';

const tints = { done: 'green', offline: 'blue', stalled: 'red', 'under-way': 'yellow' } as const;
const mostNotes = 5;
const frameMilliseconds = 1000;
/** A log gets new counts this seldom. It gets any other news at once. */
const countsMilliseconds = 10_000;

/** Shows the progress on stderr, and gives the last reports: none if the signal came before any. */
export async function followStages(
  client: ClusterClient,
  subjects: readonly RolloutSubject[],
  settings: Settings,
  signal: AbortSignal,
): Promise<RolloutReport[]> {
  const show = isTerminal(stderr) ? drawInPlace : logWriter();
  let latest: RolloutReport[] = [];
  // By the clock, so that the moment before the controller acts is seldom shown.
  const frames = setInterval(() => show(latest.filter(isUnderWay)), frameMilliseconds);
  try {
    for await (const reports of whileConnected(
      followRollouts(client, subjects, settings, signal),
    )) {
      latest = reports;
    }
    return latest;
  } finally {
    clearInterval(frames);
    showStatusLine('');
  }
}

function drawInPlace(reports: readonly RolloutReport[]): void {
  const trees = reports.map((report) => formatReport(report, coloursFor(stderr)));
  showStatusLine(trees.join('').trimEnd());
}

function logWriter(): (reports: readonly RolloutReport[]) => void {
  const said = new Map<string, { message: string; counts: string; at: number }>();
  return (reports) => {
    for (const report of reports) {
      const { name, message } = report;
      const last = said.get(titleOf(report));
      const now = { message, counts: describeCounts(report), at: performance.now() };
      const isDue = last && now.counts !== last.counts && now.at - last.at >= countsMilliseconds;
      if (message === last?.message && !isDue) continue;
      printNote(sanitize(`${name}: ${message} Pools: ${now.counts}.`));
      said.set(titleOf(report), now);
    }
  };
}

export function formatReport(report: RolloutReport, colours: Colours): string {
  const { plan, revision, outcome, message, stages } = report;
  const heading = [
    colours.bold(sanitize(titleOf(report))),
    colours[tints[outcome]](outcome.replace('-', ' ')),
    plan !== undefined && `plan ${sanitize(plan)}`,
    revision !== undefined && colours.dim(`revision ${sanitize(revision)}`),
  ];
  const branches = stages.map((stage) => ({
    cells: [stage.name, stage.state.replace('-', ' '), describeCounts(stage)],
    notes: notesOn(stage),
  }));
  const lines = [heading.filter(Boolean).join('  '), ...formatTree(branches), sanitize(message)];
  return `${lines.join('\n')}\n`;
}

function describeCounts({ counts }: Pick<StageReport, 'counts'>): string {
  const parts = Object.entries(counts).filter(([, amount]) => amount > 0);
  return parts.map(([state, amount]) => `${amount} ${state}`).join(', ') || 'none';
}

/** Failed pools come first. */
function notesOn({ pools }: StageReport): string[] {
  const notes = ['failed', 'updating'].flatMap((wanted) =>
    pools
      .filter(({ state, reason }) => state === wanted && reason !== undefined)
      .map(({ name, reason = '' }) => `${name}: ${reason}`),
  );
  const rest = notes.length - mostNotes;
  return rest > 0 ? [...notes.slice(0, mostNotes), `and ${count(rest, 'more pool')}`] : notes;
}
