import { gatherEvidence, weigh } from './evidence.js';
import type { Move } from './moves.js';
import { indentOf, type Line } from './outline.js';
import type { Reader } from './reader.js';
import { type Fault, graveFaults } from './reading.js';
import type { Trial } from './search.js';

/** A move that explains a fault. */
export interface Verdict {
  readonly trial: Trial;
  /** The faults that it cures. */
  readonly cured: readonly Fault[];
  /** False where another mistake, or another move, would explain the fault as well. */
  readonly certain: boolean;
  /** Equally good moves that mean something else. */
  readonly rivals: readonly Trial[];
}

interface Ranked {
  readonly trial: Trial;
  readonly oddity: number;
}

/** After this many sound lines, a new fault is taken for another mistake. */
const linesToTrust = 3;

/** Picks the move that best explains the faults found on a line, if any does. */
export function judge(
  reader: Reader,
  faulty: number,
  trials: readonly Trial[],
  horizon: number,
): Verdict | undefined {
  const symptoms = reader.symptomsAt(faulty);
  const ranked = withoutSprawl(trials, faulty)
    .map((trial) => ({ trial, oddity: oddityOf(trial, reader) }))
    .sort((left, right) => compareFit(left, right) || compareSize(left.trial, right.trial));
  const accepted: (Ranked & Omit<Verdict, 'rivals'>)[] = [];
  const meanings = new Set<number>();
  for (const candidate of ranked) {
    const { trial } = candidate;
    if (accepted[0] !== undefined && compareFit(accepted[0], candidate) !== 0) break;
    if (meanings.has(trial.reading.meaning)) continue;
    if (trial.reach < horizon && !stopsAtAnotherMistake(trial, faulty, reader)) continue;
    const evidence = gatherEvidence(trial, reader);
    if (!evidence?.cured.some(({ id }) => symptoms.some((symptom) => symptom.id === id))) continue;
    meanings.add(trial.reading.meaning);
    const confidence = weigh(evidence, reader);
    if (confidence === 'unfounded') continue;
    accepted.push({ ...candidate, cured: evidence.cured, certain: confidence === 'certain' });
  }
  const [best, ...others] = accepted;
  const rivals = others.map(({ trial }) => trial);
  return best && { ...best, rivals, certain: best.certain && rivals.length === 0 };
}

/**
 * Two slips can be evened out by shifting all the lines between them, which leaves a block oddly
 * indented. Such a move gives way to one that reads cleanly as far as the second slip.
 */
function withoutSprawl(trials: readonly Trial[], faulty: number): readonly Trial[] {
  const [cleanest] = trials
    .filter((trial) => trial.reach - Math.max(trial.move.last, faulty) > linesToTrust)
    .sort((a, b) => a.reading.irregularBlocks - b.reading.irregularBlocks || b.reach - a.reach);
  if (cleanest === undefined) return trials;
  return trials.filter(
    ({ move, atHead }) =>
      move.last + 1 < cleanest.reach || atHead.irregularBlocks <= cleanest.reading.irregularBlocks,
  );
}

function compareFit(left: Ranked, right: Ranked): number {
  return (
    right.trial.reach - left.trial.reach ||
    left.trial.reading.faultCount - right.trial.reading.faultCount ||
    left.oddity - right.oddity
  );
}

/** Orders equally fitting moves: in the document's style of list, then the smallest. */
function compareSize(left: Trial, right: Trial): number {
  return (
    left.reading.listsOutOfStyle - right.reading.listsOutOfStyle ||
    left.move.last - left.move.first - (right.move.last - right.move.first) ||
    Math.abs(left.move.shift) - Math.abs(right.move.shift) ||
    right.move.first - left.move.first
  );
}

/** How much would be unusual about the slip that a move undoes, and about the text it leaves. */
function oddityOf(trial: Trial, reader: Reader): number {
  const head = reader.lines[trial.move.first];
  if (head === undefined) return 0;
  return (
    trial.reading.irregularBlocks +
    Number(undoesTwoSlips(trial.move, head)) +
    Number(breaksPattern(trial, head, reader.lines)) +
    Number(tradesForRecentField(trial, reader))
  );
}

/** A container's "resources", valid where they stand, are unlikely to be the pod's. */
function tradesForRecentField({ move, atHead }: Trial, reader: Reader): boolean {
  const shape = atHead.entry?.block.shape;
  const field = shape?.type === 'object' ? shape.fields.get(String(atHead.entry?.step)) : undefined;
  return field?.kubernetes?.since !== undefined && reader.symptomsAt(move.first).length === 0;
}

/** A dash is typed or lost either in place of two spaces, or pushing the line along. */
function undoesTwoSlips({ shift, dash }: Move, head: Line): boolean {
  if (dash === undefined || shift === 0) return false;
  return shift !== (dash.action === 'add' ? dash.width : indentOf(head) - head.column);
}

/** The items of a list tend to start with the same key. */
function breaksPattern({ move, atHead }: Trial, head: Line, lines: readonly Line[]): boolean {
  const item = atHead.entry?.block.parent;
  if (!item?.block.isList || item.block.firstLine === move.first) return false;
  const startsItem = item.line === move.first;
  const hasUsualKey = lines[item.block.firstLine]?.key === head.key;
  return startsItem ? !hasUsualKey : hasUsualKey && move.dash !== undefined;
}

function stopsAtAnotherMistake({ reach, move }: Trial, faulty: number, reader: Reader): boolean {
  if (reach - Math.max(move.last, faulty) > linesToTrust) return true;
  return reader.symptomsAt(reach).some(({ kind }) => graveFaults.has(kind));
}
