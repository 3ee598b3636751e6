import { inOtherApiVersion } from '../structure/versions.js';
import type { Line } from './outline.js';
import type { Reader } from './reader.js';
import { type Entry, type Fault, type FaultKind, faultsSince, pathOf } from './reading.js';
import { anyResource, expectedFields, isFieldOfChild } from './schema.js';
import type { Trial } from './search.js';
import { isProse, longestSlip, movesStrayLine } from './strays.js';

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

export function gatherEvidence(trial: Trial, reader: Reader): Evidence | undefined {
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
export function weigh(evidence: Evidence, reader: Reader): Confidence {
  const { trial, head, cured } = evidence;
  // Moving a list to a pasted line would take that line in just as well.
  const isProseBelow = ({ line }: Fault): boolean =>
    line > trial.move.last && isProse(reader.lines[line]);
  if (head.key === undefined && cured.some(isProseBelow)) return 'unfounded';
  const confidence = weighFaults(evidence, reader);
  if (confidence === 'unfounded' || !movesStrayLine(trial, reader.lines)) return confidence;
  return head.key === undefined && Math.abs(trial.move.shift) > longestSlip
    ? 'unfounded'
    : 'likely';
}

function weighFaults(evidence: Evidence, reader: Reader): Confidence {
  const { trial, cured, caused, moved } = evidence;
  if (startsUnknownResource(evidence)) return 'unfounded';
  const harms = caused.filter((fault) => isHarm(fault, evidence));
  if (has(cured, 'syntax')) {
    if (has(harms, 'stray', 'swallowed', 'mistyped', 'lookalike')) return 'unfounded';
    return harms.length === 0 ? 'certain' : 'likely';
  }
  if (harms.length > 0 || moved?.block.shape === undefined) return 'unfounded';
  if (!has(cured, 'misplaced', 'nesting', 'duplicate', 'folded') && caused.length >= cured.length) {
    return 'unfounded';
  }
  return trial.move.dash === undefined ? weighShift(evidence) : weighDash(evidence, reader);
}

/** Any lines would do as an item of a `List` whose kind is unknown. */
function startsUnknownResource({ trial, head, moved }: Evidence): boolean {
  const item = moved?.block.parent;
  if (item?.shape !== anyResource || item.line !== trial.move.first) return false;
  return moved?.block.resource === undefined && head.key !== 'apiVersion';
}

/** Other new faults may have been there all along, where the schema could not see them. */
function isHarm({ kind, line }: Fault, { trial, cured }: Evidence): boolean {
  const { first, last } = trial.move;
  if (kind === 'empty') return line === first - 1 || line === last;
  if (kind === 'stray' && cured.some((one) => one.line === line && one.kind === 'nesting')) {
    return true;
  }
  if (kind !== 'missing') return line === first;
  return line < first || (line === first && !has(cured, 'nesting', 'syntax', 'misplaced'));
}

function weighDash({ trial, head, moved, cured }: Evidence, reader: Reader): Confidence {
  const item = moved?.block.parent;
  if (trial.move.dash?.action === 'remove') {
    // "- name: a" under "labels" may be an entry in the style of "env".
    return moved?.block.shape?.type === 'map' && head.key === 'name' ? 'unfounded' : 'certain';
  }
  if (head.key === undefined) return 'certain';
  if (cured.length > 1 || !has(cured, 'duplicate')) return 'certain';
  // One repeated key may be just that. It starts an item if it started the one above, further up,
  // or if no item can do without it.
  const above = item?.previous?.line ?? -1;
  const followsItself = reader.lines[trial.move.first - 1]?.key === head.key;
  if (followsItself && head.key !== 'name') return 'unfounded';
  const shape = moved?.block.shape;
  const isEssential = shape?.type === 'object' && expectedFields(shape).includes(head.key);
  return isEssential || reader.lines[above]?.key === head.key ? 'certain' : 'unfounded';
}

function weighShift(evidence: Evidence): Confidence {
  const { trial, head, written, moved, cured } = evidence;
  const cameFromObject =
    written?.line === trial.move.first && written.block.shape?.type === 'object';
  const onlySupplies = cured.every(({ kind }) => kind === 'missing');
  // The "name" of a port is no stand-in for that of its container.
  if (onlySupplies && cameFromObject) return 'unfounded';
  if (head.key === undefined || head.dashes.length > 0) return 'certain';
  if (moved?.block.shape?.type !== 'object') return weighFreeKey(head.key, evidence);
  if (onlySupplies) return head.key === 'name' ? 'likely' : 'certain';
  if (cured.length > 1) return 'certain';
  if (has(cured, 'duplicate')) return trial.move.shift > 0 ? 'likely' : 'unfounded';
  if (has(cured, 'swallowed') && moved.block.shape.name === 'ObjectMeta') return 'unfounded';
  if (cameFromObject && isOfOtherVersion(written)) return 'unfounded';
  const mayLackParent = trial.move.shift < 0 && isFieldOfChild(head.key, written?.block.shape);
  return mayLackParent ? 'likely' : 'certain';
}

/** A map such as `labels` takes any key, so something else must show that this one is its own. */
function weighFreeKey(key: string, { written, moved, cured }: Evidence): Confidence {
  if (has(cured, 'empty', 'nesting')) return 'certain';
  if (moved?.block.shape?.type !== 'map' || has(cured, 'duplicate')) return 'unfounded';
  if (/[./]/.test(key)) return 'certain';
  const levels = moved.block.depth - (written?.block.depth ?? 0);
  if (/[A-Z]/.test(key) || levels > 2) return 'unfounded';
  const isResource = moved.block.shape.values.type === 'quantity' && has(cured, 'stray');
  return isResource ? 'certain' : 'likely';
}

function isOfOtherVersion(entry: Entry | undefined): boolean {
  const definition = entry?.block.resource?.definition;
  if (definition === undefined) return false;
  const path = pathOf(entry);
  const withinResource = path[0] === 'items' ? path.slice(2) : path;
  return inOtherApiVersion(definition, withinResource).length > 0;
}
