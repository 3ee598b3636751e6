import { limits, type SourceDocument, type Span } from '../model/index.js';
import { otherToolOwning } from './other-tools.js';
import { isJson } from './syntax/json.js';

const separator = /---[^\S\n]*(#[^\n]*)?(\n|$)/y;

/**
 * Splits a file as kubectl does: after each leading JSON object, then at every line that starts
 * with `---`, whatever YAML would make of it. Separators belong to no document, except one that
 * kubectl refuses, which starts the next. Documents may be blank.
 */
export function splitDocuments(file: string, text: string): SourceDocument[] {
  const first = text.startsWith('\uFEFF') ? 1 : 0;
  const spans = jsonObjects(text, first);
  const rest = spans.at(-1)?.end ?? first;
  let line = 1;
  let lineStart = first;
  let lineEnd = text.indexOf('\n');
  const all = rest === text.length && rest > first ? spans : spans.concat(yamlParts(text, rest));
  const ownedBy = otherToolOwning(text);
  const documents = all
    .slice(0, limits.documentsPerFile + 1)
    .map(({ start, end }): SourceDocument => {
      while (lineEnd !== -1 && lineEnd < start) {
        line++;
        lineStart = lineEnd + 1;
        lineEnd = text.indexOf('\n', lineStart);
      }
      const column = start - lineStart + 1;
      return { file, text: text.slice(start, end), offset: start, line, column, ownedBy };
    });
  const surplus = documents[limits.documentsPerFile];
  if (surplus === undefined) return documents;
  return documents.with(-1, { ...surplus, text: text.slice(surplus.offset), isSurplus: true });
}

function yamlParts(text: string, from: number): Span[] {
  const parts: Span[] = [];
  let start = from;
  for (let at = text.indexOf('---', from); at !== -1; at = text.indexOf('---', at + 3)) {
    if (at < start || (at !== from && text[at - 1] !== '\n')) continue;
    if (parts.length > limits.documentsPerFile) break;
    if (at > start) parts.push({ start, end: at });
    separator.lastIndex = at;
    start = separator.test(text) ? separator.lastIndex : at;
  }
  parts.push({ start, end: text.length });
  return parts;
}

function jsonObjects(text: string, from: number): Span[] {
  const objects: Span[] = [];
  const restOfLine = /[ \t\r]*(#[^\n]*)?\n?/y;
  for (let start = from; ; start = restOfLine.lastIndex) {
    if (objects.length > limits.documentsPerFile) return objects;
    const end = objectEnd(text, start);
    if (end === undefined || !isJson(text.slice(start, end))) return objects;
    restOfLine.lastIndex = end;
    restOfLine.test(text);
    objects.push({ start, end: restOfLine.lastIndex });
  }
}

function objectEnd(text: string, start: number): number | undefined {
  const opening = /\s*\{/y;
  opening.lastIndex = start;
  if (!opening.test(text)) return undefined;
  let depth = 1;
  let quoted = false;
  for (let at = opening.lastIndex; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
  }
  return undefined;
}
