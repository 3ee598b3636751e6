import type { Diagnostic } from '@yurt-toolkit/core/model';
import { sanitize } from '../terminal/index.js';
import { reportedPath, type Reporter } from './reporter.js';
import { summaryLine } from './summary.js';

const commands = { error: 'error', warning: 'warning', info: 'notice' } as const;

/** Workflow commands, which GitHub Actions shows as annotations on the changed lines. */
export const githubReporter: Reporter = {
  file: ({ diagnostics }) => diagnostics.map(toAnnotation).join(''),
  end: (summary) =>
    summary.failures.map((failure) => `::error::${escapeData(failure)}\n`).join('') +
    summaryLine(summary),
};

function toAnnotation(diagnostic: Diagnostic): string {
  const { file, line, column, endLine, endColumn, severity, rule, message } = diagnostic;
  // GitHub takes columns only for an annotation on one line.
  const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
  const place = `file=${escapeProperty(reportedPath(file))},line=${line},endLine=${endLine}`;
  return `::${commands[severity]} ${place}${columns},title=${rule}::${escapeData(message)}\n`;
}

function escapeData(text: string): string {
  return sanitize(text.replace(/[%\r\n]/g, encodeURIComponent));
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
