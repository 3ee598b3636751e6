import type { MigratedFile, Outcome } from '@yurt-toolkit/core/migrate';
import { count, joinWords } from '@yurt-toolkit/core/model';
import type { Runtime } from '@yurt-toolkit/schemas';
import { coloursFor, sanitize, stderr } from '../terminal/index.js';

const { bold, green, red } = coloursFor(stderr);

/** What became of a file's resources, and what applying them will do. */
export function formatOutcomes({ source, outcomes, isEmptied }: MigratedFile): string {
  const emptied = `${bold(`${sanitize(source.file)}:`)} It held only an overrider, which is now part of its subject. Delete the file once that is saved.\n\n`;
  return outcomes.map(formatOutcome).join('') + (isEmptied ? emptied : '');
}

function formatOutcome(outcome: Outcome): string {
  const { state, location, subject, from = '', to = '', notes } = outcome;
  const place = bold(`${sanitize(location.file)}:${location.line}:`);
  if (state === 'current') return '';
  if (state === 'refused')
    return `${place} ${bold(red('left as it was:'))} ${sanitize(subject)}\n\n`;
  const heading = `${place} ${bold(green('migrated:'))} ${sanitize(subject)}, as ${from} runs it, to ${to}`;
  return `${[heading, ...notes.map((note) => `  - ${sanitize(note)}`)].join('\n')}\n\n`;
}

/** `written` is the number of files that were replaced, if that was asked for. */
export function migrationSummary(
  files: readonly MigratedFile[],
  to: Runtime,
  written: number | undefined,
): string {
  const states = files.flatMap(({ outcomes }) => outcomes.map(({ state }) => state));
  if (states.length === 0) return 'The input holds no OpenYurt resource that could be read.\n';
  const amount = (wanted: Outcome['state']): number =>
    states.filter((state) => state === wanted).length;
  const parts = [`${count(amount('migrated'), 'resource')} migrated`];
  if (amount('refused') > 0) parts.push(`${amount('refused')} left with errors`);
  if (amount('current') > 0) parts.push(`${amount('current')} in need of no change`);
  const unsaved = amount('migrated') > 0 ? ' No file was changed: add --write for that.' : '';
  const saved = written === undefined ? unsaved : ` Rewrote ${count(written, 'file')}.`;
  return `For ${to}: ${joinWords(parts, 'and')}.${saved}\n`;
}
