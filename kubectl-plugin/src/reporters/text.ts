import { isFixable } from '@yurt-toolkit/core/engine';
import type { Diagnostic, Location } from '@yurt-toolkit/core/model';
import { type Colours, sanitize } from '../terminal/index.js';
import { Excerpts } from './excerpt.js';
import type { Reporter } from './reporter.js';
import { summaryLine } from './summary.js';

const tints = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

export function textReporter(colours: Colours): Reporter {
  let firstRule: string | undefined;
  return {
    file({ text, diagnostics }) {
      if (diagnostics.length === 0) return '';
      firstRule ??= diagnostics[0]?.rule;
      const excerpts = new Excerpts(text);
      return diagnostics.map((diagnostic) => formatFinding(diagnostic, excerpts, colours)).join('');
    },
    end(summary) {
      if (firstRule === undefined) return summaryLine(summary);
      const hint = `To learn about a rule, run "kubectl yurt explain ${firstRule}".`;
      return `${colours.bold(summaryLine(summary).trimEnd())}\n${colours.dim(hint)}\n`;
    },
  };
}

/** The line that says what `--fix` did about a finding. */
export function formatRepair(diagnostic: Diagnostic, { bold, dim, green }: Colours): string {
  const title = sanitize(diagnostic.fix?.title ?? diagnostic.message);
  const place = bold(`${formatPlace(diagnostic)}:`);
  return `${place} ${bold(green('repaired:'))} ${title} ${dim(`[${diagnostic.rule}]`)}\n`;
}

function formatFinding(diagnostic: Diagnostic, excerpts: Excerpts, colours: Colours): string {
  const { severity, message, rule, line, related = [], fix } = diagnostic;
  const { bold, dim, green } = colours;
  const tint = (text: string): string => bold(colours[tints[severity]](text));
  const number = String(line).padStart(4);
  const margin = ' '.repeat(number.length);
  const excerpt = excerpts.at(diagnostic);

  const place = bold(`${formatPlace(diagnostic)}:`);
  const lines = [`${place} ${tint(`${severity}:`)} ${sanitize(message)} ${dim(`[${rule}]`)}`];
  if (excerpt) {
    lines.push(`${dim(`${number} |`)} ${excerpt.source}`);
    lines.push(`${dim(`${margin} |`)} ${tint(excerpt.marker)}`);
  } else {
    lines.push(dim(`${margin} = The line is not shown, since the document may be a Secret.`));
  }
  for (const other of related) {
    lines.push(`${dim(`${margin} =`)} ${formatPlace(other)}: ${sanitize(other.message)}`);
  }
  if (fix && isFixable(diagnostic)) {
    lines.push(`${dim(`${margin} =`)} ${green('--fix:')} ${sanitize(fix.title)}`);
  }
  return `${lines.join('\n')}\n\n`;
}

function formatPlace({ file, line, column }: Location): string {
  return `${sanitize(file)}:${line}:${column}`;
}
