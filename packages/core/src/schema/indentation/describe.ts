import {
  count,
  joinWords,
  quote,
  type RuleId,
  type TextEdit,
  type TextFinding,
} from '../../model/index.js';
import type { Verdict } from './judge.js';
import { hasGluedDash, type Move } from './moves.js';
import { indentOf, type Line } from './outline.js';
import { ancestry, type Entry, pathOf } from './reading.js';
import type { Trial } from './search.js';

interface Wording {
  readonly rule: RuleId;
  readonly cause: string;
  readonly advice: string;
  readonly title: string;
}

/** The finding for a move. `head` is its first line as it was typed. */
export function describeMove(
  verdict: Verdict,
  head: Line,
  lines: readonly Line[],
  edits: readonly TextEdit[],
): TextFinding {
  const { trial, certain, cured } = verdict;
  const { rule, cause, advice, title } = trial.move.dash
    ? describeDash(trial, head)
    : describeShift(verdict, head, lines);
  const keyEnd = Math.min(head.end, head.contentStart + (head.key ?? head.value).length);
  const start = head.start + indentOf(head);
  // kubectl accepts a repeated key and a folded item, though neither does what was meant.
  const isAccepted = cured.every(({ kind }) => ['duplicate', 'folded', 'empty'].includes(kind));
  const orRemove =
    !certain && head.key === undefined ? ' If it was pasted by mistake, remove it instead.' : '';
  return {
    rule,
    path: pathOf(trial.atHead.entry),
    message: `${cause} ${advice}${orRemove}`,
    span: { start, end: Math.max(keyEnd, start + 1) },
    ...(isAccepted && { severity: 'warning' }),
    ...(certain && { fix: { title, edits } }),
  };
}

/** The entry that the move's first line is directly under. */
function parentOf({ atHead, move }: Trial): Entry | undefined {
  return ancestry(atHead.entry).find(({ line }) => line < move.first);
}

function nameOf(entry: Entry | undefined): string {
  if (entry === undefined) return 'the document';
  if (typeof entry.step === 'string') return quote(entry.step);
  return `an item of ${nameOf(entry.block.parent)}`;
}

function placeOf(trial: Trial): string {
  const parent = parentOf(trial);
  if (parent === undefined) return 'at the top level';
  return typeof parent.step === 'string' ? `under ${nameOf(parent)}` : `in ${nameOf(parent)}`;
}

function subjectOf(head: Line): string {
  if (head.dashes.length > 0) return 'This list item';
  return head.key === undefined ? 'This line' : quote(head.key);
}

function describeShift(
  { trial, certain, rivals }: Verdict,
  head: Line,
  lines: readonly Line[],
): Wording {
  const { first, last, shift } = trial.move;
  const subject = subjectOf(head);
  const place = placeOf(trial);
  const otherPlaces = new Set(
    rivals.filter((rival) => isShiftOf(rival.move, trial.move)).map(placeOf),
  );
  otherPlaces.delete(place);
  const rule = 'wrong-indentation';
  const title = `${shift > 0 ? 'Indent' : 'Unindent'} to put it ${place}`;
  if (otherPlaces.size > 0) {
    const places = joinWords([place, ...otherPlaces], 'or');
    const cause = `${subject} is wrongly indented: it could belong ${places}.`;
    return { rule, title, cause, advice: 'Line it up with the other keys there.' };
  }
  const doubtfulKey = keyInDoubt(trial.move, rivals, lines);
  const hedge = certain || doubtfulKey !== undefined ? '' : 'probably ';
  const cause =
    shift > 0
      ? `${subject} should ${hedge}be indented ${place}.`
      : `${subject} is indented too far: it ${hedge}belongs ${place}.`;
  const what = last === first ? 'it' : 'it and the lines that go with it';
  const distance = `${count(Math.abs(shift), 'space')} to the ${shift > 0 ? 'right' : 'left'}`;
  const caution =
    doubtfulKey === undefined ? '' : ` Mind ${quote(doubtfulKey)} below, which fits either level.`;
  return { rule, title, cause, advice: `Move ${what} ${distance}.${caution}` };
}

/** The key at which two moves from the same line part ways. */
function keyInDoubt(
  move: Move,
  rivals: readonly Trial[],
  lines: readonly Line[],
): string | undefined {
  const rival = rivals.find(
    (other) => isShiftOf(other.move, move) && other.move.last !== move.last,
  );
  return rival && lines[Math.min(rival.move.last, move.last) + 1]?.key;
}

function isShiftOf(move: Move, other: Move): boolean {
  return move.first === other.first && move.dash === undefined;
}

function describeDash(trial: Trial, head: Line): Wording {
  const parent = parentOf(trial);
  const { dash, first, last } = trial.move;
  const andSiblings = dash?.onSiblings && last > first ? ', and those of the lines like it' : '';
  const subject = head.key === undefined ? 'This line' : quote(head.key);
  if (dash?.action === 'add') {
    return {
      rule: 'missing-dash',
      cause: `${subject} should start an item of the list ${nameOf(parent)}.`,
      advice: hasGluedDash(head)
        ? `Put a space after its dash${head.key ? '' : ' or, if that is part of the value, "- " before it'}.`
        : `Put "- " before it${andSiblings && ', and before the lines like it'}.`,
      title: 'Add the dash',
    };
  }
  const cause =
    typeof parent?.step === 'number'
      ? `${subject} belongs to the item above, but its dash starts a new one.`
      : `${subject} should not start a list item: it belongs directly ${placeOf(trial)}.`;
  return {
    rule: 'extra-dash',
    cause,
    advice: `Remove the dash${andSiblings}.`,
    title: 'Remove the dash',
  };
}
