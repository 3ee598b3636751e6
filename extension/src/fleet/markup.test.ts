import { expect, test } from 'vitest';
import { FleetMarkup } from './markup.js';

function markupWith(text: string): FleetMarkup {
  const sources = [{ uri: 'file:///set.yaml', line: 1, character: 0, pools: [text] }];
  const cell = { text, was: { text }, examples: [text], sources };
  const rows = [
    { pools: [text], stage: cell, change: 'restart', note: text, cells: [cell] },
    { pools: Array(9).fill(text), problem: cell, cells: [] },
  ] as const;
  const columns = [{ title: text, container: text, path: text }];
  const names = { kind: text, name: text, overlay: text, comparison: text };
  return new FleetMarkup({ tables: [{ ...names, columns, rows, notes: [text] }], notes: [text] });
}

test('whatever a file says stays text, in every place', () => {
  const structure = ({ text }: FleetMarkup) => text.replaceAll(/[^<>"']/g, '');
  const marked = markupWith(`"'><b>bold</b> &lt; \u202e`);
  expect(structure(marked)).toBe(structure(markupWith('plain')));
  expect(marked.text).toContain('&#38;lt; \\u202e');
});

test('the page gets numbers for its links, and no address', () => {
  const { text, links } = markupWith('plain');
  expect(text.match(/data-link="\d"/g)).toHaveLength(links.length);
  expect(text).not.toContain('set.yaml');
});
