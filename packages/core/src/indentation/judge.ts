import { inOtherApiVersion } from '../structure/index.js';
import type { Line } from './outline.js';
import type { Reader } from './reader.js';
import {
  type Entry,
  faintFaults,
  type Fault,
  type FaultKind,
  faultsSince,
  graveFaults,
  pathOf,
} from './reading.js';
import { isFieldOfChild } from './schema.js';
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

type Confidence = 'certain' | 'likely' | 'unfounded';

/** A move and the faults that it changes. */
interface Evidence {
  readonly trial: Trial;
  readonly head: Line;
  /** The entry of the move's first line, as written and as moved. */
  readonly written: Entry | undefined;
  readonly moved: Entry | undefined;
  readonly cured: readonly Fault[];
  readonly caused: readonly Fault[];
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
  const symptoms = faultsSince(reader.before(faulty), reader.before(faulty + 1)).filter(
    ({ kind }) => !faintFaults.has(kind),
  );
  const accepted: Verdict[] = [];
  for (const trial of trials.toSorted((a, b) => compareOutcome(a, b) || compareSize(a, b))) {
    if (accepted[0] !== undefined && compareOutcome(accepted[0].trial, trial) !== 0) break;
    if (accepted.some((other) => other.trial.reading.meaning === trial.reading.meaning)) continue;
    if (trial.reach < horizon && !stopsAtAnotherMistake(trial, faulty, reader)) continue;
    const evidence = gatherEvidence(trial, reader);
    const isCured = ({ id }: Fault): boolean => !!evidence?.cured.some((fault) => fault.id === id);
    if (evidence === undefined || !symptoms.some(isCured)) continue;
    const confidence = weigh(evidence, reader);
    if (confidence === 'unfounded') continue;
    accepted.push({ trial, cured: evidence.cured, certain: confidence === 'certain', rivals: [] });
  }
  const [best, ...others] = accepted;
  if (best === undefined) return undefined;
  const rivals = others.map(({ trial }) => trial).filter((trial) => isRival(trial, best.trial));
  return { ...best, rivals, certain: best.certain && rivals.length === 0 };
}

function compareOutcome(left: Trial, right: Trial): number {
  return right.reach - left.reach || left.reading.faultCount - right.reading.faultCount;
}

function compareSize(left: Trial, right: Trial): number {
  return (
    Math.floor(left.reading.irregularity - right.reading.irregularity + 0.5) ||
    left.move.last - left.move.first - (right.move.last - right.move.first) ||
    Number(left.move.dash !== undefined) - Number(right.move.dash !== undefined) ||
    left.reading.irregularity - right.reading.irregularity ||
    Math.abs(left.move.shift) - Math.abs(right.move.shift) ||
    right.move.first - left.move.first
  );
}

/** A move that leaves odd indentation, or also drags along lines that were fine, is no rival. */
function isRival(other: Trial, best: Trial): boolean {
  if (other.reading.irregularity - best.reading.irregularity >= 0.5) return false;
  const dragsMore =
    other.move.shift === best.move.shift &&
    other.move.dash?.action === best.move.dash?.action &&
    other.move.first <= best.move.first &&
    other.move.last >= best.move.last;
  return !dragsMore;
}

function stopsAtAnotherMistake({ reach, move }: Trial, faulty: number, reader: Reader): boolean {
  if (reach - Math.max(move.last, faulty) > linesToTrust) return true;
  const faults = faultsSince(reader.before(reach), reader.before(reach + 1));
  return faults.some(({ kind }) => graveFaults.has(kind));
}

function gatherEvidence(trial: Trial, reader: Reader): Evidence | undefined {
  const { first } = trial.move;
  const head = reader.lines[first];
  const start = reader.before(first);
  const before = faultsSince(start, reader.before(trial.reach));
  const after = faultsSince(start, trial.reading);
  return (
    head && {
      trial,
      head,
      written: reader.before(first + 1).entry,
      moved: trial.atHead.entry,
      cured: without(before, after),
      caused: without(after, before),
    }
  );
}

function without(faults: readonly Fault[], others: readonly Fault[]): Fault[] {
  const ids = new Set(others.map(({ id }) => id));
  return faults.filter(({ id }) => !ids.has(id));
}

function has(faults: readonly Fault[], ...kinds: FaultKind[]): boolean {
  return faults.some(({ kind }) => kinds.includes(kind));
}

/** Tells a slip of indentation from other mistakes that a move would happen to hide. */
function weigh(evidence: Evidence, reader: Reader): Confidence {
  const { trial, cured, caused, moved } = evidence;
  const { first, last, dash } = trial.move;
  const harms = caused.filter(({ kind, line }) => {
    // Faults inside the moved lines may have been there all along, out of the schema's sight.
    if (kind === 'missing') return line < first || (line === first && !has(cured, 'nesting', 'syntax', 'misplaced'));
    return kind === 'empty' ? line === first - 1 || line === last : line === first;
  });
  if (has(cured, 'syntax')) {
    if (has(harms, 'stray', 'swallowed', 'mistyped', 'lookalike')) return 'unfounded';
    return harms.length === 0 ? 'certain' : 'likely';
  }
  if (harms.length > 0 || moved?.block.shape === undefined) return 'unfounded';
  if (!has(cured, 'misplaced', 'nesting', 'duplicate', 'folded') && caused.length >= cured.length) {
    return 'unfounded';
  }
  return dash === undefined ? weighShift(evidence) : weighDash(evidence, reader);
}

function weighDash({ trial, head, moved, cured }: Evidence, reader: Reader): Confidence {
  const item = moved?.block.parent;
  if (trial.move.dash?.action === 'remove') {
    // "- name: a" under "labels" may be an entry in the style of "env".
    return moved?.block.shape?.type === 'map' && head.key === 'name' ? 'unfounded' : 'certain';
  }
  if (head.key === undefined) return /\s/.test(head.value) && head.form === 'plain' ? 'likely' : 'certain';
  if (cured.length > 1 || !has(cured, 'duplicate')) return 'certain';
  // A single repeated key starts a new item only if it also started the one above.
  return reader.lines[item?.previous?.line ?? -1]?.key === head.key ? 'certain' : 'unfounded';
}

function weighShift(evidence: Evidence): Confidence {
  const { trial, head, written, moved, cured } = evidence;
  if (head.key === undefined || head.dashes.length > 0) return 'certain';
  if (moved?.block.shape?.type !== 'object') return weighFreeKey(head.key, evidence);

  const cameFromObject = written?.line === trial.move.first && written.block.shape?.type === 'object';
  if (cured.every(({ kind }) => kind === 'missing')) {
    // The "name" of a port is no stand-in for that of its container.
    if (cameFromObject) return 'unfounded';
    return head.key === 'name' ? 'likely' : 'certain';
  }
  if (cured.length > 1) return 'certain';
  if (has(cured, 'duplicate')) return trial.move.shift > 0 ? 'likely' : 'unfounded';
  if (has(cured, 'swallowed') && moved.block.shape.name === 'ObjectMeta') return 'unfounded';
  if (isOfOtherVersion(written)) return 'unfounded';
  const mayLackParent = trial.move.shift < 0 && isFieldOfChild(head.key, written?.block.shape);
  return mayLackParent ? 'likely' : 'certain';
}

/** A map such as `labels` takes any key, so something else must show that this one is its own. */
function weighFreeKey(key: string, { moved, cured }: Evidence): Confidence {
  if (has(cured, 'empty', 'nesting')) return 'certain';
  const shape = moved?.block.shape;
  if (shape?.type !== 'map' || has(cured, 'duplicate')) return 'unfounded';
  if (/[./]/.test(key)) return 'certain';
  if (/[A-Z]/.test(key)) return 'unfounded';
  return shape.values.type === 'quantity' && has(cured, 'stray') ? 'certain' : 'likely';
}

function isOfOtherVersion(entry: Entry | undefined): boolean {
  const definition = entry?.block.resource?.definition;
  if (definition === undefined) return false;
  const path = pathOf(entry);
  const withinResource = path[0] === 'items' ? path.slice(2) : path;
  return inOtherApiVersion(definition, withinResource).length > 0;
}
