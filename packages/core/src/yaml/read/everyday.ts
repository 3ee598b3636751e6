import { type Json, type JsonObject, limits } from '../../model/index.js';
import { Cursor } from './everyday-cursor.js';

/**
 * Reads the YAML that most manifests keep to, several times faster than a full parser: block maps
 * and lists, values on one line, and comments. Gives undefined for anything else, and for any
 * mistake, which `readDocument` then reads in full.
 */
export function readEverydayYaml(text: string): JsonObject | undefined {
  const cursor = new Cursor(text);
  const value = cursor.column === 0 ? readMap(cursor, cursor.key(), 1) : undefined;
  return cursor.column === -1 ? value : undefined;
}

function readMap(cursor: Cursor, first: string | undefined, depth: number): JsonObject | undefined {
  if (depth >= limits.nestingDepth) return undefined;
  const { column } = cursor;
  const map: JsonObject = {};
  for (let key = first; key !== undefined && !Object.hasOwn(map, key); key = cursor.key()) {
    const value = cursor.endLine() ? readBlock(cursor, column, depth) : readInline(cursor);
    if (value === undefined) return undefined;
    map[key] = value;
    if (cursor.column !== column) return cursor.column < column ? map : undefined;
  }
  return undefined;
}

/** The value on the lines below a key. */
function readBlock(cursor: Cursor, keyColumn: number, depth: number): Json | undefined {
  if (cursor.column >= keyColumn && cursor.isAtDash()) return readList(cursor, depth + 1);
  return cursor.column > keyColumn ? readMap(cursor, cursor.key(), depth + 1) : null;
}

function readList(cursor: Cursor, depth: number): Json[] | undefined {
  const { column } = cursor;
  const list: Json[] = [];
  while (cursor.column === column && cursor.isAtDash()) {
    cursor.passDash();
    const key = cursor.key();
    const item = key === undefined ? readInline(cursor) : readMap(cursor, key, depth + 1);
    if (item === undefined) return undefined;
    list.push(item);
  }
  return cursor.column <= column ? list : undefined;
}

function readInline(cursor: Cursor): Json | undefined {
  let value: Json | undefined;
  if (cursor.pass('[')) value = readBracketed(cursor);
  else if (cursor.pass('{')) value = cursor.pass('}') ? {} : undefined;
  else value = cursor.scalar(false);
  return value !== undefined && cursor.endLine() ? value : undefined;
}

function readBracketed(cursor: Cursor): Json[] | undefined {
  const list: Json[] = [];
  if (cursor.pass(']')) return list;
  do {
    const item = cursor.scalar(true);
    if (item === undefined) return undefined;
    list.push(item);
  } while (cursor.pass(','));
  return cursor.pass(']') ? list : undefined;
}
