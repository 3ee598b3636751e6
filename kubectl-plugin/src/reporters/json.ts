import { isFixable } from '@yurt-toolkit/core/engine';
import type { Diagnostic } from '@yurt-toolkit/core/model';
import { JsonList, toJsonLine } from './json-list.js';
import { reportedPath, type Reporter } from './reporter.js';

export function jsonReporter(): Reporter {
  const list = new JsonList();
  return {
    start: '{\n  "diagnostics": [',
    file: ({ diagnostics }) => list.add(diagnostics.map(toEntry)),
    end({ files, resources, skipped, errors, warnings }) {
      const summary = toJsonLine({ files, resources, skipped, errors, warnings });
      return `\n  ],\n  "summary": ${summary}\n}\n`;
    },
  };
}

export function toEntry(diagnostic: Diagnostic): object {
  const { line, column, endLine, endColumn, severity, rule, path, message, source } = diagnostic;
  const file = reportedPath(diagnostic.file);
  const fixable = isFixable(diagnostic);
  const overlays = diagnostic.overlays?.map((overlay) => reportedPath(overlay) || '.');
  const place = { file, line, column, endLine, endColumn };
  return { ...place, severity, rule, path, message, fixable, source, overlays };
}
