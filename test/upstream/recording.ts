// A line of a file in facts/ is `trait NAME yes|no`, or a case's id, verdict and digests.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { aspects, type Facts } from './facts.js';

export interface Recording {
  readonly traits: ReadonlyMap<string, boolean>;
  readonly cases: ReadonlyMap<string, Facts>;
}

const folder = new URL('facts/', import.meta.url);

export function recordedTags(): string[] {
  return readdirSync(folder).map((file) => file.replace(/\.txt$/, ''));
}

export function readRecording(tag: string): Recording {
  const recording = {
    traits: new Map<string, boolean>(),
    cases: new Map<string, Facts>(),
  };
  const file = new URL(`${tag}.txt`, folder);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  for (const line of lines) {
    const [id = '', verdict = '', ...digests] = line.split(' ');
    const known = aspects.map((aspect, at) => [
      aspect,
      digests[at] === '-' ? undefined : digests[at],
    ]);
    if (id === 'trait') recording.traits.set(verdict, digests[0] === 'yes');
    else recording.cases.set(id, { verdict, ...Object.fromEntries(known) });
  }
  return recording;
}

export function writeRecording(tag: string, { traits, cases }: Recording): void {
  const lines = [
    ...[...traits].map(([name, isShown]) => `trait ${name} ${isShown ? 'yes' : 'no'}`),
    ...[...cases].map(([id, facts]) =>
      [id, facts.verdict, ...aspects.map((aspect) => facts[aspect] ?? '-')]
        .join(' ')
        .replace(/( -)+$/, ''),
    ),
  ];
  writeFileSync(new URL(`${tag}.txt`, folder), `${lines.join('\n')}\n`);
}
