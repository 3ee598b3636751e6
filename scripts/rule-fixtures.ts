import { readdirSync, readFileSync } from 'node:fs';
import type { RuleFixture } from '@yurt-toolkit/core/model';

const folder = new URL('../packages/core/fixtures/', import.meta.url);
const marker = /\s*# <-$/;

/** All fixtures, by rule id. */
export function readRuleFixtures(): Record<string, RuleFixture> {
  const files = readdirSync(folder).filter((file) => file.endsWith('.diff'));
  return Object.fromEntries(
    files.map((file) => [
      file.replace(/\.diff$/, ''),
      parseFixture(readFileSync(new URL(file, folder), 'utf8')),
    ]),
  );
}

/** The files of an example that has several, each after a `# file: PATH` line, by path. */
export function filesOf(example: string): Map<string, { text: string; firstLine: number }> {
  const headers = [...example.matchAll(/^# file: (.+)\n/gm)];
  return new Map(
    headers.map(({ 0: header, 1: path = '', index }, position) => {
      const text = example.slice(index + header.length, headers[position + 1]?.index);
      return [path, { text, firstLine: example.slice(0, index).split('\n').length + 1 }];
    }),
  );
}

function parseFixture(text: string): RuleFixture {
  const lines = text.trimEnd().split('\n');
  const options = new Map(
    lines
      .filter((line) => line.startsWith('@'))
      .map((line) => line.split(' '))
      .map(([, name, value]) => [name, value]),
  );
  const without = (sign: string): string[] =>
    lines.filter((line) => line[0] !== '@' && line[0] !== sign).map((line) => line.slice(1));
  const unmarked = (example: string[]): string =>
    example.map((line) => `${line.replace(marker, '')}\n`).join('');
  const wrong = without('+');
  return {
    wrong: unmarked(wrong),
    right: unmarked(without('-')),
    lines: wrong.flatMap((line, index) => (marker.test(line) ? [index + 1] : [])),
    openyurt: options.get('openyurt'),
    kubernetes: options.get('kubernetes'),
    migrate: options.get('migrate'),
    update: options.has('update'),
    cluster: options.has('cluster'),
    server: options.has('server'),
  };
}
