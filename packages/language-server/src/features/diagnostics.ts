import {
  type Diagnostic as Finding,
  sanitize,
  type Location,
  type UserError,
} from '@yurt-toolkit/core/model';
import { isSettingsFile, SettingsFileError } from '@yurt-toolkit/workspace';
import { type Diagnostic, DiagnosticSeverity, Range } from 'vscode-languageserver';
import type { Manifest, ManifestDocument } from '../manifest/manifest.js';
import type { Workspace } from '../workspace/workspace.js';
import { findingsFor, judgedDocuments } from './findings.js';

const source = 'yurt';
const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
} as const;

/** `rulesPage` is the URL of the rules' documentation, which has a heading for each. */
export function diagnosticsFor(
  workspace: Workspace,
  file: string,
  rulesPage: string,
): Diagnostic[] {
  if (isSettingsFile(file)) {
    workspace.settingsFor(file);
    const fault = workspace.settings.faults.get(file);
    return fault ? [settingsFault(fault, workspace.textOf(file))] : [];
  }
  const manifest = workspace.isUnchecked(file) ? undefined : workspace.manifestOf(file);
  if (manifest === undefined) return [];
  return [
    ...judgedDocuments(manifest).flatMap((document) => refusalOf(manifest, document)),
    ...findingsFor(workspace, manifest).map((finding) => ({
      ...toDiagnostic(finding),
      codeDescription: { href: `${rulesPage}#${finding.rule}` },
      relatedInformation: finding.related?.map((other) => ({
        location: { uri: workspace.uriOf(other.file), range: rangeAt(other) },
        message: other.message,
      })),
    })),
  ];
}

export function toDiagnostic(finding: Finding): Diagnostic {
  const { severity, rule } = finding;
  const message = sanitize(finding.message);
  return { range: rangeAt(finding), severity: severities[severity], code: rule, source, message };
}

export function rangeAt({ line, column, endLine, endColumn }: Location): Range {
  return Range.create(line - 1, column - 1, endLine - 1, endColumn - 1);
}

function refusalOf(manifest: Manifest, document: ManifestDocument): Diagnostic[] {
  if (document.refusal === undefined) return [];
  const firstLine = { start: 0, end: document.source.text.search(/[\r\n]|$/) };
  const range = manifest.rangeOf(firstLine, document);
  return [{ range, severity: severities.error, source, message: document.refusal }];
}

/** Underlines the word at the fault, if the file is open. */
function settingsFault(fault: UserError, text: string = ''): Diagnostic {
  const placed = fault instanceof SettingsFileError ? fault : undefined;
  const { line, column } = placed?.position ?? { line: 1, column: 1 };
  const rest = text.split(/\r\n?|\n/, line)[line - 1]?.slice(column - 1) ?? '';
  return {
    range: Range.create(line - 1, column - 1, line - 1, column - 1 + rest.search(/[\s:]|$/)),
    severity: severities.error,
    source,
    message: `${placed?.reason ?? fault.message} Until then, none of this file's settings apply.`,
  };
}
