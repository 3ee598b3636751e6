import { expect, test } from 'vitest';
import { textReporter } from './text.js';

const plain = new Proxy({}, { get: () => String }) as never;

function report(messages: readonly string[]): string {
  const reporter = textReporter(plain);
  for (const [index, message] of messages.entries()) {
    const file = `${index}.yaml`;
    const place = { file, line: 1, column: 1, endLine: 1, endColumn: 2 };
    const finding = { ...place, severity: 'error', rule: 'r', path: '', message } as const;
    reporter.file({ file, text: 'a: b', diagnostics: [finding] });
  }
  return reporter.flush?.() ?? '';
}

test('dozens of identical findings are shown once, with every place', () => {
  const text = report(['Other.', ...Array(40).fill('Same.'), 'Last.']);
  expect(text.match(/error: \w+/g)).toEqual(['error: Other', 'error: Same', 'error: Last']);
  expect(text).toContain('The same in 39 more places:');
  expect(new Set(text.match(/\d+\.yaml:1:1/g)).size).toBe(42);
});

test('a few are each shown in full, in their order', () => {
  const text = report(['Same.', 'Other.', 'Same.']);
  expect(text.match(/error: \w+/g)).toEqual(['error: Same', 'error: Other', 'error: Same']);
});
