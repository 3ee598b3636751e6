// A rollout on the screen, for `rollout status` and `apply --wait`.
import { type ClusterClient, ClusterError } from '@yurt-toolkit/cluster';
import {
  followRollout,
  type RolloutReport,
  type RolloutSubject,
  type StageReport,
} from '@yurt-toolkit/cluster/rollout';
import { count, type Settings } from '@yurt-toolkit/core/model';
import {
  type Colours,
  coloursFor,
  formatTree,
  isTerminal,
  printNote,
  printWarning,
  sanitize,
  showStatusLine,
  stderr,
} from '../terminal/index.js';

const tints = { done: 'green', offline: 'blue', stalled: 'red', 'under-way': 'yellow' } as const;
const mostNotes = 5;
const frameMilliseconds = 1000;
/** A log gets new counts this seldom. It gets any other news at once. */
const countsMilliseconds = 10_000;

/** Shows the progress on stderr, and gives the last report: none if the signal came before any. */
export async function followStages(
  client: ClusterClient,
  subject: RolloutSubject,
  settings: Settings,
  signal: AbortSignal,
): Promise<RolloutReport | undefined> {
  const show = isTerminal(stderr) ? drawInPlace : logWriter();
  let latest: RolloutReport | undefined;
  let isLost = false;
  // By the clock, so that the moment before the controller acts is seldom shown.
  const frames = setInterval(() => {
    if (latest?.outcome === 'under-way' && !isLost) show(latest);
  }, frameMilliseconds);
  try {
    for await (const news of followRollout(client, subject, settings, signal)) {
      if (!(news instanceof ClusterError)) latest = news;
      else if (!isLost) printWarning(`${news.message} Still trying.`);
      isLost = news instanceof ClusterError;
    }
    return latest;
  } finally {
    clearInterval(frames);
    showStatusLine('');
  }
}

function drawInPlace(report: RolloutReport): void {
  showStatusLine(formatReport(report, coloursFor(stderr)).trimEnd());
}

function logWriter(): (report: RolloutReport) => void {
  let said = { message: '', counts: '', at: 0 };
  return ({ name, message, ...report }) => {
    const now = { message, counts: describeCounts(report), at: performance.now() };
    const isDue = now.counts !== said.counts && now.at - said.at >= countsMilliseconds;
    if (message === said.message && !isDue) return;
    printNote(sanitize(`${name}: ${message} Pools: ${now.counts}.`));
    said = now;
  };
}

export function formatReport(report: RolloutReport, colours: Colours): string {
  const { kind, namespace = '', name, plan, revision, outcome, message, stages } = report;
  const heading = [
    colours.bold(sanitize(`${kind} ${namespace}/${name}`)),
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
