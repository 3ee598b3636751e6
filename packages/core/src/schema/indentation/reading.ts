import type { Shape } from '@yurt-toolkit/schemas';
import type { Path } from '../../model/index.js';
import type { Line } from './outline.js';
import type { ResourceSchema } from './schema.js';

export type FaultKind =
  /** The line cannot stand at its column. */
  | 'syntax'
  /** A field's name in an object that lacks that field. */
  | 'misplaced'
  /** A list, map or scalar on the lines below a key that wants another of the three. */
  | 'nesting'
  | 'duplicate'
  /** A list item that is read as more text of the item above. */
  | 'folded'
  /** An unknown key that is neither a field elsewhere nor a typo. */
  | 'stray'
  | 'missing'
  /** A field's name in a map such as `labels`, with a value that the map refuses. */
  | 'swallowed'
  /** A field's name where any text is allowed. */
  | 'lookalike'
  /** A further line of a plain scalar. */
  | 'continued'
  | 'empty'
  | 'mistyped';

/** Faults that no correct indentation leaves. */
export const graveFaults: ReadonlySet<FaultKind> = new Set([
  'syntax',
  'misplaced',
  'nesting',
  'duplicate',
  'folded',
]);

/** Faults that only help to choose between moves: alone, they are no reason to look for one. */
const faintFaults: ReadonlySet<FaultKind> = new Set([
  'lookalike',
  'continued',
  'empty',
  'mistyped',
]);

export interface Fault {
  readonly kind: FaultKind;
  /** The index of the line at fault; for `missing`, of its object's first line. */
  readonly line: number;
  /** The same for the same fault in two readings. */
  readonly id: string;
  readonly previous: Fault | undefined;
}

/** A map or a list. */
export interface Block {
  readonly isList: boolean;
  readonly column: number;
  readonly firstLine: number;
  readonly parent: Entry | undefined;
  readonly depth: number;
  /** Undefined below a fault, where nothing is known. */
  readonly shape: Shape | undefined;
  readonly resource: ResourceSchema | undefined;
}

/** A key of a map, or an item of a list. */
export interface Entry {
  readonly block: Block;
  readonly step: string | number;
  readonly line: number;
  /** The shape of its value. */
  readonly shape: Shape | undefined;
  readonly previous: Entry | undefined;
}

/**
 * How the lines up to some point are understood. Readings share their past, so that trying
 * another indentation costs only the lines from there on.
 */
export interface Reading {
  /** The innermost entry that is still open. */
  entry: Entry | undefined;
  /** What a deeper line would be: the entry's value, more of its scalar, or an error. */
  accepts: 'value' | 'plain' | 'literal' | 'nothing';
  /** The block scalar being read, once its first line is known. */
  literal: { readonly column: number; readonly first: Line } | undefined;
  /** The latest fault. */
  fault: Fault | undefined;
  faultCount: number;
  /** How many blocks are indented unlike the rest of the document. */
  irregularBlocks: number;
  /** How many lists have the other of the two usual styles, which many files mix. */
  listsOutOfStyle: number;
  /** A hash of each line's depth, equal for readings that mean the same. */
  meaning: number;
}

export const emptyReading: Readonly<Reading> = {
  entry: undefined,
  accepts: 'value',
  literal: undefined,
  fault: undefined,
  faultCount: 0,
  irregularBlocks: 0,
  listsOutOfStyle: 0,
  meaning: 0,
};

/** Spelt out, because under Node 20 a spread of a spread is many times slower. */
export function copyOf(reading: Readonly<Reading>): Reading {
  return {
    entry: reading.entry,
    accepts: reading.accepts,
    literal: reading.literal,
    fault: reading.fault,
    faultCount: reading.faultCount,
    irregularBlocks: reading.irregularBlocks,
    listsOutOfStyle: reading.listsOutOfStyle,
    meaning: reading.meaning,
  };
}

export function addFault(reading: Reading, kind: FaultKind, line: number, key: string = ''): void {
  reading.fault = { kind, line, id: `${kind} ${line} ${key}`, previous: reading.fault };
  reading.faultCount++;
}

/** The faults that a reading has gained since an earlier one. */
export function faultsSince(earlier: Reading, later: Reading): Fault[] {
  const faults: Fault[] = [];
  for (let fault = later.fault; fault && fault !== earlier.fault; fault = fault.previous) {
    faults.push(fault);
  }
  return faults;
}

/** The faults that a line brings to light, and that a move might cure. */
export function symptomsBetween(before: Reading, after: Reading): Fault[] {
  return faultsSince(before, after).filter(({ kind }) => !faintFaults.has(kind));
}

/** No object has more fields, and looking no further keeps a huge map linear. */
const furthestSibling = 64;

export function hasKey(last: Entry | undefined, key: string): boolean {
  let entry = last;
  for (let seen = 0; entry !== undefined && seen < furthestSibling; seen++) {
    if (entry.step === key) return true;
    entry = entry.previous;
  }
  return false;
}

/** An entry and those around it, innermost first. */
export function ancestry(innermost: Entry | undefined): Entry[] {
  const entries: Entry[] = [];
  for (let entry = innermost; entry; entry = entry.block.parent) entries.push(entry);
  return entries;
}

export function pathOf(entry: Entry | undefined): Path {
  return ancestry(entry)
    .map(({ step }) => step)
    .reverse();
}
