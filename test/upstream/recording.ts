// A line of a file in facts/ is `trait NAME yes|no`, `differs ID`, or a case's id, verdict and digests.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { aspects, type Facts } from './facts.js';

export interface Recording {
  readonly traits: ReadonlyMap<string, boolean>;
  readonly cases: ReadonlyMap<string, Facts>;
  /** The cases on which the toolkit was known to differ. docs/accuracy.md counts them. */
  readonly differing: ReadonlySet<string>;
}

const folder = new URL('facts/', import.meta.url);

export function recordedTags(): string[] {
  return readdirSync(folder).map((file) => file.replace(/\.txt$/, ''));
}

export function readRecording(tag: string): Recording {
  const recording = {
    traits: new Map<string, boolean>(),
    cases: new Map<string, Facts>(),
    differing: new Set<string>(),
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
    else if (id === 'differs') recording.differing.add(verdict);
    else recording.cases.set(id, { verdict, ...Object.fromEntries(known) });
  }
  return recording;
}

export function writeRecording(tag: string, { traits, cases, differing }: Recording): void {
  const lines = [
    ...[...traits].map(([name, isShown]) => `trait ${name} ${isShown ? 'yes' : 'no'}`),
    ...[...differing].map((id) => `differs ${id}`),
    ...[...cases].map(([id, facts]) =>
      [id, facts.verdict, ...aspects.map((aspect) => facts[aspect] ?? '-')]
        .join(' ')
        .replace(/( -)+$/, ''),
    ),
  ];
  writeFileSync(new URL(`${tag}.txt`, folder), `${lines.join('\n')}\n`);
}
