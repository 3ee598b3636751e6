import { isFixable } from '@yurt-toolkit/core/engine';
import type { Diagnostic, Location } from '@yurt-toolkit/core/model';
import { type Colours, sanitize, wrapNames } from '../terminal/index.js';
import { Excerpts } from './excerpt.js';
import type { Reporter } from './reporter.js';
import { summaryLine } from './summary.js';

const tints = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

/** From this many on, findings with the same words are shown once. */
const fewestFolded = 10;
const mostPlaces = 100;

export function textReporter(colours: Colours): Reporter {
  let firstRule: string | undefined;
  /** Each finding has the places of all that are like it. */
  let findings: { text: string; places: string[]; isFirst: boolean }[] = [];
  const placesByWords = new Map<string, string[]>();
  return {
    file({ text, diagnostics }) {
      if (diagnostics.length === 0) return '';
      firstRule ??= diagnostics[0]?.rule;
      const excerpts = new Excerpts(text);
      for (const diagnostic of diagnostics) {
        const words = `${diagnostic.severity} ${diagnostic.rule} ${diagnostic.message}`;
        const places = placesByWords.get(words) ?? [];
        placesByWords.set(words, places);
        if (places.push(formatPlace(diagnostic)) >= fewestFolded) continue;
        const isFirst = places.length === 1;
        findings.push({ text: formatFinding(diagnostic, excerpts, colours), places, isFirst });
      }
      return '';
    },
    flush() {
      const pieces = findings.map(({ text, places, isFirst }) => {
        if (places.length < fewestFolded) return `${text}\n`;
        return isFirst ? `${text}${formatRepeats(places.slice(1), colours)}\n` : '';
      });
      findings = [];
      placesByWords.clear();
      return pieces.join('');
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
  return `${lines.join('\n')}\n`;
}

function formatRepeats(places: readonly string[], { dim }: Colours): string {
  const whole = places.length > mostPlaces ? ' ("validate -o json" lists all)' : '';
  const lines = wrapNames(places, mostPlaces).map((line) => `       ${line}\n`);
  return `${dim('     =')} The same in ${places.length} more places${whole}:\n${lines.join('')}`;
}

function formatPlace({ file, line, column }: Location): string {
  return `${sanitize(file)}:${line}:${column}`;
}
