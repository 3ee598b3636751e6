import type { Shape } from '@yurt-toolkit/schemas';
import { closeBlock, namesField, readKey, suits } from './fields.js';
import { indentOf, type Line } from './outline.js';
import {
  addFault,
  type Block,
  copyOf,
  emptyReading,
  type Entry,
  type Fault,
  type Reading,
  symptomsBetween,
} from './reading.js';
import { anyResource, anything, resourceSchema, type ResourceSchema } from './schema.js';
import { type Style, styleOf } from './style.js';

/**
 * Reads an outline against the schema, a line at a time. Unlike a YAML parser it goes on after any
 * fault and can resume from any line, which makes trying an indentation cheap.
 */
export class Reader {
  readonly style: Style;
  /** How many lines were read so far, trials included. */
  effort = 0;
  private readonly readings: Reading[] = [emptyReading];
  private readonly resources = new Map<number, ResourceSchema | undefined>();

  constructor(readonly lines: Line[]) {
    this.style = styleOf(lines);
  }

  /** The reading of the lines as they stand, before a line; past the last, of the whole text. */
  before(index: number): Reading {
    let reading = this.readings[Math.min(index, this.readings.length - 1)] ?? emptyReading;
    for (let next = this.readings.length - 1; next < index; next++) {
      reading = this.read(reading, this.lines[next], next);
      this.readings.push(reading);
    }
    return reading;
  }

  symptomsAt(index: number): Fault[] {
    return symptomsBetween(this.before(index), this.before(index + 1));
  }

  replace(first: number, lines: readonly Line[]): void {
    lines.forEach((line, offset) => (this.lines[first + offset] = line));
    this.readings.length = Math.min(this.readings.length, first + 1);
  }

  /** Continues a reading with one line, or with the end of the text. */
  read(earlier: Reading, line: Line | undefined, index: number): Reading {
    this.effort++;
    const reading = copyOf(earlier);
    if (line === undefined) {
      closeBlocks(reading, -1, false);
    } else if (!continueScalar(reading, line, index)) {
      reading.literal = undefined;
      for (const column of line.dashes) this.readDash(reading, column, index);
      this.readContent(reading, line, index);
    }
    const depth = (reading.entry?.block.depth ?? 0) * 4 + (line?.dashes.length ?? 0);
    reading.meaning = Math.imul(reading.meaning ^ depth, 0x01000193) + 1;
    return reading;
  }

  private readDash(reading: Reading, column: number, index: number): void {
    const { block, previous } = this.enter(reading, column, true, index);
    const step = typeof previous?.step === 'number' ? previous.step + 1 : 0;
    const shape = block.shape?.type === 'array' ? block.shape.items : block.shape;
    reading.entry = { block, step, line: index, shape, previous };
    reading.accepts = 'value';
  }

  private readContent(reading: Reading, line: Line, index: number): void {
    if (hasKeyText(line)) {
      const { block, previous } = this.enter(reading, line.column, false, index);
      reading.entry = readKey(reading, block, previous, line, index);
    } else if (line.form === 'none') {
      return;
    } else if (!opensValue(reading, line.column, false)) {
      addFault(reading, 'syntax', index);
      return;
    }
    if (!suits(line, reading.entry?.shape)) {
      addFault(reading, line.key === undefined ? 'nesting' : 'mistyped', index);
    }
    if (line.form === 'none') reading.accepts = 'value';
    else reading.accepts = line.form === 'plain' || line.form === 'literal' ? line.form : 'nothing';
  }

  /** Finds or opens the block that a key or dash at a column belongs to. */
  private enter(
    reading: Reading,
    column: number,
    isList: boolean,
    index: number,
  ): { block: Block; previous?: Entry } {
    if (opensValue(reading, column, isList)) {
      return { block: this.open(reading, column, isList, index) };
    }
    closeBlocks(reading, column, isList);
    const { entry } = reading;
    if (entry?.block.column === column && entry.block.isList === isList) {
      return { block: entry.block, previous: entry };
    }
    addFault(reading, 'syntax', index);
    return { block: newBlock(entry, column, isList, index, undefined) };
  }

  private open(reading: Reading, column: number, isList: boolean, index: number): Block {
    const { entry } = reading;
    this.checkStyle(reading, column, isList);
    const shape = entry ? entry.shape : anyResource;
    if (shape === anyResource && !isList) {
      if (!this.resources.has(index)) this.resources.set(index, resourceSchema(this.lines, index));
      const resource = this.resources.get(index);
      return { ...newBlock(entry, column, isList, index, resource?.shape ?? anything), resource };
    }
    const fits = shape === undefined || (shape !== anyResource && takesBlock(shape, isList));
    if (!fits) addFault(reading, 'nesting', index);
    return newBlock(entry, column, isList, index, fits ? shape : undefined);
  }

  private checkStyle(reading: Reading, column: number, isList: boolean): void {
    const { step, listStep, dashWidth } = this.style;
    const outer = reading.entry?.block;
    const width = column - (outer?.column ?? 0);
    let usual = isList ? listStep : step;
    if (outer === undefined) usual = 0;
    else if (outer.isList) usual = dashWidth;
    if (width === usual) return;
    if (isList && (width === 0 || width === step)) reading.listsOutOfStyle++;
    else reading.irregularBlocks++;
  }
}

function hasKeyText(line: Line): line is Line & { readonly key: string } {
  return line.key !== undefined;
}

function newBlock(
  parent: Entry | undefined,
  column: number,
  isList: boolean,
  firstLine: number,
  shape: Shape | undefined,
): Block {
  const depth = (parent?.block.depth ?? 0) + 1;
  return { isList, column, firstLine, parent, depth, shape, resource: parent?.block.resource };
}

function takesBlock({ type }: Shape, isList: boolean): boolean {
  return type === 'any' || (isList ? type === 'array' : type === 'object' || type === 'map');
}

function opensValue({ entry, accepts }: Reading, column: number, isList: boolean): boolean {
  if (accepts !== 'value') return false;
  if (entry === undefined || column > entry.block.column) return true;
  return isList && !entry.block.isList && column === entry.block.column;
}

/** Ends the blocks that a key or dash at a column is outside of. */
function closeBlocks(reading: Reading, column: number, isList: boolean): void {
  if (reading.accepts === 'value' && reading.entry) addFault(reading, 'empty', reading.entry.line);
  while (reading.entry !== undefined) {
    const { block } = reading.entry;
    const endsFlushList =
      block.isList && !isList && block.column === column && block.parent?.block.column === column;
    if (block.column <= column && !endsFlushList) return;
    closeBlock(reading, reading.entry);
    // A root that is indented too far stays open, so that one fault does not hide all others.
    if (block.parent === undefined) return;
    reading.entry = block.parent;
  }
}

/** Reads a line as more text of the scalar above, if YAML would. */
function continueScalar(reading: Reading, line: Line, index: number): boolean {
  const { entry, accepts } = reading;
  const indent = indentOf(line);
  if (entry === undefined || indent <= entry.block.column) return false;
  if (accepts === 'literal') return continueLiteral(reading, entry.block, line, index);
  if (accepts !== 'plain' || line.key !== undefined) return false;
  addFault(reading, line.dashes.length > 0 ? 'folded' : 'continued', index);
  return true;
}

function continueLiteral(reading: Reading, block: Block, line: Line, index: number): boolean {
  const indent = indentOf(line);
  const literal = (reading.literal ??= { column: indent, first: line });
  if (indent < literal.column) return false;
  // A move must neither change a block scalar's own indentation nor hide a key in it.
  const isIntact =
    line.literalIndent === undefined
      ? line.key === undefined && line.dashes.length === 0
      : line.literalIndent - (literal.first.literalIndent ?? 0) === indent - literal.column;
  const holdsYaml = literal.first.key !== undefined;
  if (!isIntact) {
    addFault(reading, 'syntax', index);
  } else if (line.key !== undefined && !holdsYaml && namesField(line.key, block)) {
    addFault(reading, 'lookalike', index);
  }
  return true;
}
