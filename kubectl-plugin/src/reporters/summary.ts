import { count, joinWords } from '@yurt-toolkit/core/model';
import type { Summary } from './reporter.js';

/** The report's last line. It is empty when nothing could be read, as the errors then say it all. */
export function summaryLine(summary: Readonly<Summary>): string {
  const { files, resources, skipped, templates, errors, warnings, fixable, failures } = summary;
  if (files === 0 && failures.length > 0) return '';
  const problems = [
    ...(errors > 0 ? [count(errors, 'error')] : []),
    ...(warnings > 0 ? [count(warnings, 'warning')] : []),
  ];
  const verdict = problems.length > 0 ? joinWords(problems, 'and') : 'no problems';
  const sentences = [
    `Checked ${count(resources, 'resource')} in ${count(files, 'file')}: ${verdict}.`,
  ];
  if (fixable > 0) sentences.push(`--fix can repair ${fixable}.`);
  const leftOut = [
    ...(skipped > templates ? [otherKinds(skipped - templates)] : []),
    ...(templates > 0 ? [count(templates, 'chart template')] : []),
  ];
  if (skipped > 0) sentences.push(`Skipped ${joinWords(leftOut, 'and')}.`);
  if (failures.length > 0) sentences.push('Some input could not be read or written.');
  return `${sentences.join(' ')}\n`;
}

export function otherKinds(amount: number): string {
  return count(amount, 'object of another kind', 'objects of other kinds');
}
