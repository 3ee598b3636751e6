import { isList, isObject, ownValue } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { colours, sanitize } from '../terminal/index.js';

/** Finding the least edit takes quadratic time. Past this many lines, all are shown as replaced. */
const maxEditLength = 4000;

/** The hunks of a unified diff between two objects, either of which may be absent. */
export function hunksBetween(before: unknown, after: unknown): string[] {
  const [old, next] = [textOf(before), textOf(after)];
  if (old === next) return [];
  const options = { context: 3, maxEditLength };
  const patch = old && next ? structuredPatch('', '', old, next, '', '', options) : undefined;
  return (patch?.hunks ?? [wholeHunk(old, next)]).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}

function wholeHunk(old: string, next: string): StructuredPatchHunk {
  const removed = old.split('\n').slice(0, -1);
  const added = next.split('\n').slice(0, -1);
  return {
    oldStart: Math.min(removed.length, 1),
    oldLines: removed.length,
    newStart: Math.min(added.length, 1),
    newLines: added.length,
    lines: [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)],
  };
}

export function formatHunks(from: string, to: string, lines: readonly string[]): string {
  const heading = [`--- ${from}`, `+++ ${to}`].map((line) => colours.bold(sanitize(line)));
  return `${[...heading, ...tintHunks(lines)].join('\n')}\n`;
}

export function tintHunks(lines: readonly string[]): string[] {
  const tints = { '-': colours.red, '+': colours.green, '@': colours.cyan };
  return lines.map((line) => (ownValue(tints, line.charAt(0)) ?? String)(sanitize(line)));
}

function textOf(object: unknown): string {
  return object === undefined ? '' : toYaml(withSortedKeys(object));
}

function withSortedKeys(value: unknown): unknown {
  if (isList(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, child]) => [key, withSortedKeys(child)]));
}
