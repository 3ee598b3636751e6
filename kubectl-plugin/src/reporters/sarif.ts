import { catalogue, isRuleId } from '@yurt-toolkit/core/engine';
import type { Diagnostic, Fix, Location } from '@yurt-toolkit/core/model';
import { LineIndex } from '@yurt-toolkit/core/yaml';
import { lineage } from '@yurt-toolkit/workspace';
import { absolutePath, isTopOfRepository, portablePath } from '@yurt-toolkit/workspace/disk';
import { name, version } from '../../../package.json';
import { Excerpts } from './excerpt.js';
import { JsonList, toJsonLine } from './json-list.js';
import type { Reporter } from './reporter.js';

const schema = 'https://json.schemastore.org/sarif-2.1.0.json';
const levels = { error: 'error', warning: 'warning', info: 'note' } as const;

/** SARIF 2.1.0. The results come first, because the list of rules is known only at the end. */
export function sarifReporter(): Reporter {
  const results = new JsonList();
  const rules = new Set<string>();
  return {
    start: `{\n  "$schema": "${schema}",\n  "version": "2.1.0",\n  "runs": [{"results": [`,
    file({ text, diagnostics }) {
      if (diagnostics.length === 0) return '';
      const lines = new LineIndex(text);
      for (const { rule } of diagnostics) rules.add(rule);
      // A fix repeats the text that it replaces, which may be a Secret's value.
      const excerpts = new Excerpts(text);
      const shown = diagnostics.map((found) =>
        excerpts.hides(found.line) ? { ...found, fix: undefined } : found,
      );
      return results.add(shown.map((diagnostic) => toResult(diagnostic, lines)));
    },
    end({ failures }) {
      const tool = { driver: { name, version, rules: [...rules].map(toRule) } };
      const invocation = {
        executionSuccessful: failures.length === 0,
        toolExecutionNotifications: failures.map((failure) => ({
          level: 'error',
          message: toMessage(failure),
        })),
      };
      return `\n  ],\n  "columnKind": "utf16CodeUnits",\n  "tool": ${toJsonLine(tool)},\n  "invocations": [${toJsonLine(invocation)}]}]\n}\n`;
    },
  };
}

function toResult(diagnostic: Diagnostic, lines: LineIndex): object {
  const { rule, severity, message, related, fix, file } = diagnostic;
  return {
    ruleId: rule,
    level: levels[severity],
    message: toMessage(message),
    locations: [toLocation(diagnostic)],
    relatedLocations: related?.map((other, id) => ({
      id,
      ...toLocation(other),
      message: toMessage(other.message),
    })),
    fixes: fix && [toFix(fix, file, lines)],
  };
}

function toRule(id: string): object {
  if (!isRuleId(id)) return { id };
  const { summary, explanation, severity } = catalogue[id];
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    help: { text: `${explanation} Run "kubectl yurt explain ${id}" for an example.` },
    defaultConfiguration: { level: levels[severity] },
  };
}

function toFix({ title, edits }: Fix, file: string, lines: LineIndex): object {
  const replacements = edits.map(({ start, end, text }) => {
    const { line: endLine, column: endColumn } = lines.positionAt(end);
    const deletedRegion = toRegion({ ...lines.positionAt(start), endLine, endColumn });
    return { deletedRegion, insertedContent: { text } };
  });
  return {
    description: toMessage(title),
    artifactChanges: [{ artifactLocation: toArtifact(file), replacements }],
  };
}

function toLocation(location: Location): object {
  const artifactLocation = toArtifact(location.file);
  return { physicalLocation: { artifactLocation, region: toRegion(location) } };
}

function toRegion({ line, column, endLine, endColumn }: Omit<Location, 'file'>): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

/** Code scanning looks for a file from the top of the repository, whatever the working folder. */
function toArtifact(file: string): object {
  const top = lineage(absolutePath(file)).find((folder) => isTopOfRepository(folder));
  return {
    uri: portablePath(top ?? '.', file)
      .split('/')
      .map(encodeURIComponent)
      .join('/'),
  };
}

/** Even in plain text, a viewer takes `[text](target)` for a link and `{0}` for a placeholder. */
function toMessage(message: string): object {
  const unlinked = message.includes('](') ? message.replace(/[\\[\]]/g, '\\$&') : message;
  return { text: unlinked.replace(/\{\d+\}/g, '{$&}') };
}
