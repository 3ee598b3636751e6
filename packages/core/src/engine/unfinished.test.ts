import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fixed } from '../testing/index.js';

const example = new URL('../../../../examples/storefront.yaml', import.meta.url);

it('repairs nothing around a half-typed key, wherever it stands', () => {
  const lines = readFileSync(example, 'utf8').trimEnd().split('\n');
  const reshaped = lines.flatMap((line, index) => {
    if (/^\s*(#|---)/.test(line)) return [];
    // Beside a list of names, a bare word is a name without its dash.
    if ([lines[index - 1], line].some((near) => /^\s*- [\w-]+$/.test(near ?? ''))) return [];
    const text = lines.toSpliced(index, 0, `${' '.repeat(line.search(/\S/))}res`).join('\n');
    return fixed(text) === text ? [] : [index + 1];
  });
  expect(reshaped).toEqual([]);
});
