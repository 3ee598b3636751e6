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
  const ranked = trials
    .map((trial) => ({ trial, oddity: oddityOf(trial, reader) }))
    .sort((left, right) => compareFit(left, right) || compareSize(left.trial, right.trial));
  const accepted: (Ranked & Omit<Verdict, 'rivals'>)[] = [];
  for (const candidate of ranked) {
    const { trial } = candidate;
    if (accepted[0] !== undefined && compareFit(accepted[0], candidate) !== 0) break;
    if (accepted.some((other) => other.trial.reading.meaning === trial.reading.meaning)) continue;
    if (trial.reach < horizon && !stopsAtAnotherMistake(trial, faulty, reader)) continue;
    const evidence = gatherEvidence(trial, reader);
    if (!evidence?.cured.some(({ id }) => symptoms.some((symptom) => symptom.id === id))) continue;
    const confidence = weigh(evidence, reader);
    if (confidence === 'unfounded') continue;
    accepted.push({ ...candidate, cured: evidence.cured, certain: confidence === 'certain' });
  }
  const [best, ...others] = accepted;
  const rivals = others.map(({ trial }) => trial);
  return best && { ...best, rivals, certain: best.certain && rivals.length === 0 };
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
function oddityOf(trial: Trial, { lines }: Reader): number {
  const head = lines[trial.move.first];
  const oddities = head ? [undoesTwoSlips(trial.move, head), breaksPattern(trial, head, lines)] : [];
  return trial.reading.irregularBlocks + oddities.filter(Boolean).length;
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
