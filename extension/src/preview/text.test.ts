import { expect, test } from 'vitest';
import { PreviewText } from './text.js';

const rendered = { yaml: 'kind: Deployment\n', pools: ['north'], notes: [] };

test('notes stay comments, whatever they quote', () => {
  const text = new PreviewText().update({ ...rendered, notes: ['No pool "a\nb: c".'] });
  expect(text).toBe('# No pool "a b: c".\nkind: Deployment\n');
});

test('while nothing renders, the last workloads stay and are marked as out of date', () => {
  const preview = new PreviewText();
  preview.update(rendered);
  expect(
    preview.update({ yaml: '', pools: [], notes: ['Line 3 has an error.'], isInterrupted: true }),
  ).toBe('# Out of date: this is the last rendering.\n# Line 3 has an error.\nkind: Deployment\n');
  expect(preview.update(rendered)).toBe(rendered.yaml);
});

test('a resource that has left its pools shows no workload', () => {
  const preview = new PreviewText();
  preview.update(rendered);
  expect(preview.update({ yaml: '', pools: [], notes: ['Gone.'] })).toBe('# Gone.\n');
});
