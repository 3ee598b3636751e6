import { type Move, movedLine, openings } from './moves.js';
import { indentOf, type Line } from './outline.js';
import type { Reader } from './reader.js';
import { ancestry, faultsSince, graveFaults, type Reading } from './reading.js';
import type { Style } from './style.js';

/** A move, and how the document reads with it. */
export interface Trial {
  readonly move: Move;
  /** The reading just after the move's first line. */
  readonly atHead: Reading;
  /** The line of the next grave fault, or the horizon. */
  readonly reach: number;
  /** The reading before that line. */
  readonly reading: Reading;
}

/** A fault can show this many lines after its cause, or at the end of the cause's block. */
const nearbyLines = 4;
const furthestCause = 300;
const deepestColumn = 200;
/** How many lines past the longest move are read to compare moves. */
const lookahead = 40;

/** The moves that get past a faulty line without a grave fault, and the line they were read to. */
export function tryMoves(
  reader: Reader,
  faulty: number,
  earliest: number,
  effortLimit: number,
): { trials: Trial[]; horizon: number } | undefined {
  const starts = suspects(reader, faulty).filter((first) => first >= earliest);
  const from = reader.before(Math.min(faulty, ...starts));
  const settled = new Set(faultsSince(from, reader.before(faulty)).map(({ id }) => id));
  const symptoms = reader.symptomsAt(faulty);
  const readOn: ReadOn = (reading, line, index) => {
    if (reader.effort > effortLimit) return undefined;
    const next = reader.read(reading, line, index);
    if (next.fault === reading.fault) return next;
    const faults = faultsSince(reading, next);
    const isBlocked = faults.some(({ kind, id }) => graveFaults.has(kind) && !settled.has(id));
    const curesNothing = symptoms.every(({ id }) => faults.some((fault) => fault.id === id));
    // A key without its colon would do as more of the scalar above, once that is moved left.
    const swallowsLine = index === faulty && faults.some(({ kind }) => kind === 'continued');
    return isBlocked || curesNothing || swallowsLine ? undefined : next;
  };
  const readTo = (trial: Trial, horizon: number): Trial => {
    let { reach, reading } = trial;
    for (; reach < horizon; reach++) {
      const next = readOn(reading, reader.lines[reach], reach);
      if (next === undefined) break;
      reading = next;
    }
    return { move: trial.move, atHead: trial.atHead, reach, reading };
  };

  const passing = starts
    .flatMap((first) => movesFrom(first, reader, readOn))
    .map((trial) => readTo(trial, faulty + 1))
    .filter((trial) => trial.reach > faulty);
  const furthest = passing.reduce((line, trial) => Math.max(line, trial.reach), faulty);
  const horizon = Math.min(furthest + lookahead, reader.lines.length + 1);
  const trials = passing.map((trial) => readTo(trial, horizon));
  // An unfinished search may have missed the right move.
  return reader.effort > effortLimit ? undefined : { trials, horizon };
}

/** Reads one more line, unless it has a grave fault or the very faults to be cured. */
type ReadOn = (reading: Reading, line: Line | undefined, index: number) => Reading | undefined;

/** The lines whose indentation could have caused a fault. */
function suspects(reader: Reader, faulty: number): number[] {
  const lines = new Set<number>();
  for (let back = 0; back <= nearbyLines; back++) lines.add(faulty - back);
  for (const entry of ancestry(reader.before(faulty).entry)) {
    lines.add(entry.line).add(entry.block.firstLine);
    let sibling = entry.previous;
    for (let back = 0; sibling !== undefined && back < nearbyLines; back++) {
      lines.add(sibling.line);
      sibling = sibling.previous;
    }
  }
  return [...lines].filter((line) => line >= Math.max(0, faulty - furthestCause));
}

/** Every move that starts on a line and whose own lines read without a grave fault. */
function movesFrom(first: number, reader: Reader, readOn: ReadOn): Trial[] {
  const head = reader.lines[first];
  if (head === undefined) return [];
  const start = reader.before(first);
  const trials: Trial[] = [];
  const indents = possibleIndents(start, head, reader.style);
  for (const opening of openings(first, head, indents, reader.style)) {
    const movedHead = movedLine(head, head, opening);
    const atHead = readOn(start, movedHead, first);
    if (atHead === undefined || !isStructural(head, movedHead, start, atHead)) continue;
    let reading: Reading | undefined = atHead;
    for (let last = first; reading !== undefined; last++) {
      trials.push({ move: { last, ...opening }, atHead, reach: last + 1, reading });
      const next = reader.lines[last + 1];
      if (next === undefined || (opening.shift === 0 && !opening.dash?.onSiblings)) break;
      const moved = movedLine(next, head, opening);
      if (indentOf(moved) < indentOf(movedHead)) break;
      reading = readOn(reading, moved, last + 1);
    }
  }
  return trials;
}

/** Where a line can start: in a block that is open, or as the value or more text of the last entry. */
function possibleIndents({ entry, accepts, literal }: Reading, line: Line, style: Style): number[] {
  const indents = new Set(
    ancestry(entry)
      .map(({ block }) => block.column)
      .reverse(),
  );
  const isComplete = accepts === 'nothing' || (accepts === 'plain' && line.key !== undefined);
  const innermost = entry?.block.column ?? 0;
  const deepest = literal?.column ?? innermost + Math.max(style.step, style.dashWidth, 4);
  for (let indent = innermost; !isComplete && indent <= deepest; indent++) indents.add(indent);
  return [...indents].filter((indent) => indent <= deepestColumn);
}

/** Any text would do as more of the scalar above, so making it that proves nothing. */
function isStructural(head: Line, moved: Line, before: Reading, after: Reading): boolean {
  if (after.entry !== before.entry) return true;
  return before.accepts !== 'plain' && moved.dashes.length === 0 && head.dashes.length === 0;
}
