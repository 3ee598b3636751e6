import { isMap, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { analyseObject } from '../../../engine/index.js';
import { deepEqual, defaultSettings } from '../../../model/index.js';
import { applyEdits, LineIndex, readDocument } from '../../../yaml/index.js';
import { unpackLists } from '../../identify/lists.js';
import { repairIndentation } from '../repair.js';

export interface Mistake {
  kind: string;
  /** The 1-based lines that were changed. */
  first: number;
  last: number;
  apply(lines: string[]): string[];
}

const shifts = [-4, -2, -1, 1, 2, 4];
const indentOf = (line: string) => line.search(/\S/);
const isContent = (line: string) => /^\s*[^\s#]/.test(line);
const isItem = (line: string) => /^\s*- /.test(line);

/** The 0-based lines that start with a key or a dash, according to an independent parser. */
function structuralLines(text: string): number[] {
  const lineCounter = new LineCounter();
  const found = new Set<number>();
  const add = (node: unknown) => {
    if (!isScalar(node) && !isMap(node)) return;
    found.add(lineCounter.linePos(node.range![0]).line - 1);
  };
  visit(parseDocument(text, { lineCounter }), {
    Map: (_, map) => (map.flow ? visit.SKIP : map.items.forEach(({ key }) => add(key))),
    Seq: (_, list) => (list.flow ? visit.SKIP : list.items.forEach(add)),
  });
  return [...found].sort((left, right) => left - right);
}

/** The last line of the key or item that starts on a line. */
function endOfBlock(lines: string[], first: number): number {
  const indent = indentOf(lines[first]!);
  let last = first;
  for (let index = first + 1; index < lines.length; index++) {
    const line = lines[index]!;
    if (!isContent(line)) continue;
    const isFlushItem = indentOf(line) === indent && isItem(line) && !isItem(lines[first]!);
    if (indentOf(line) <= indent && !isFlushItem) break;
    last = index;
  }
  return last;
}

function mistake(kind: string, first: number, last: number, change: (line: string) => string) {
  const apply = (lines: string[]) =>
    lines.map((line, index) => (index >= first && index <= last ? change(line) : line));
  return { kind, first: first + 1, last: last + 1, apply };
}

function shifted(line: string, shift: number): string {
  if (indentOf(line) < 0) return line;
  return ' '.repeat(Math.max(0, indentOf(line) + shift)) + line.trimStart();
}

/** Every slip of indentation or of a dash that can be made at each line. */
export function mistakesIn(text: string): Mistake[] {
  const lines = text.split('\n');
  return structuralLines(text).flatMap((first) => {
    const line = lines[first]!;
    const ends = new Map([[first, 'line']]);
    const blockEnd = endOfBlock(lines, first);
    if (blockEnd > first) ends.set(blockEnd, 'block');
    const next = lines.findIndex((other, index) => index > blockEnd && isContent(other));
    if (next > 0 && indentOf(lines[next]!) === indentOf(line)) {
      ends.set(endOfBlock(lines, next), 'siblings');
    }
    const mistakes = [...ends].flatMap(([last, extent]) =>
      shifts
        .filter((shift) => indentOf(line) + shift >= 0)
        .map((shift) => {
          const kind = `${extent} too ${shift < 0 ? 'shallow' : 'deep'}`;
          return mistake(kind, first, last, (other) => shifted(other, shift));
        }),
    );
    const changeLine = (kind: string, from: RegExp, to: string) => {
      if (from.test(line)) mistakes.push(mistake(kind, first, first, (it) => it.replace(from, to)));
    };
    if (isItem(line)) {
      changeLine('missing dash', /-/, ' ');
      changeLine('missing dash', /- +/, '');
    } else {
      changeLine('extra dash', / {2}(?=\S)/, '- ');
      changeLine('extra dash', /(?=\S)/, '- ');
    }
    return mistakes;
  });
}

export type Outcome =
  /** The text still fits the schema, and is left alone. */
  | 'still valid'
  /** One finding on a changed line, whose fix restores the value. */
  | 'repaired'
  /** The fixes restore the value, but the findings are several or elsewhere. */
  | 'repaired otherwise'
  | 'reported without a fix'
  /** Left to the syntax error or to the structure check. */
  | 'not recognised'
  | 'wrong fix';

export function outcomeOf(original: string, mistakes: Mistake[]): Outcome {
  const text = mistakes.reduce((lines, { apply }) => apply(lines), original.split('\n')).join('\n');
  const repair = repairIndentation(text);
  if (repair === undefined) return fitsSchema(text) ? 'still valid' : 'not recognised';
  if (repair.findings.some(({ fix }) => fix === undefined)) return 'reported without a fix';
  const edits = repair.findings.flatMap(({ fix }) => fix!.edits);
  const restored = readDocument(applyEdits(text, edits)).value;
  if (!deepEqual(restored, readDocument(original).value)) return 'wrong fix';
  const index = new LineIndex(text);
  const isInPlace = repair.findings.every(({ span }, position) => {
    return index.positionAt(span.start).line === mistakes[position]?.first;
  });
  return isInPlace ? 'repaired' : 'repaired otherwise';
}

function fitsSchema(text: string): boolean {
  const { value, findings } = readDocument(text);
  if (value === undefined || findings.length > 0) return false;
  return unpackLists(value).every((item) => !analyseObject(item.value, defaultSettings).misshapen);
}
