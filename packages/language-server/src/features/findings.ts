import { type Definitions, diagnose } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import type { Diagnostic, SourceDocument } from '@yurt-toolkit/core/model';
import type { Manifest, ManifestDocument } from '../manifest/manifest.js';
import { isHelmTemplate, isOurs } from '../manifest/ownership.js';
import type { Workspace } from '../workspace/workspace.js';

interface CheckContext {
  readonly scope: Scope;
  readonly definitions?: Definitions;
}

/**
 * The documents that get diagnostics. What cannot be read is reported only in a file that holds
 * something of ours, since kubectl then fails on that too.
 */
export function judgedDocuments(manifest: Manifest): readonly ManifestDocument[] {
  const { documents } = manifest;
  if (isHelmTemplate(manifest)) return [];
  return documents.some(isOurs)
    ? documents
    : documents.filter(({ analysis }) => analysis?.readable);
}

/** What `validate -R` reports for the file. */
export function findingsFor(workspace: Workspace, manifest: Manifest): Diagnostic[] {
  const { file, documents } = manifest;
  const { roles, environments } = workspace;
  if (roles.of(file) === 'manifest') return findingsIn(manifest, environments.ofFile(file));
  const overlays = workspace.overlaysOf(file);
  if (overlays.length === 0) return [];
  if (!documents.some(isOurs) && !overlays.some((view) => view.concernsOpenYurt)) return [];
  return roles.overlays?.findingsIn(file, (view) => environments.ofOverlay(view).scope) ?? [];
}

/** For a file that stands alone. Rules run only on documents that a change can affect. */
export function findingsIn(manifest: Manifest, context: CheckContext): Diagnostic[] {
  return judgedDocuments(manifest).flatMap((document) => findingsOf(document, context));
}

export function findingsOf(
  { source, analysis, memo }: ManifestDocument,
  { scope, definitions }: CheckContext,
): readonly Diagnostic[] {
  if (analysis === undefined) return [];
  const isRedefined = analysis.objects.some((object) => definitions?.record(object));
  if (isRedefined || source.column > 1) return diagnose(analysis, { scope, definitions });
  const { at, found } = memo.findings.get(scope, (recorded) => ({
    at: source,
    found: diagnose(analysis, { scope: recorded }),
  }));
  // A related place may be in another document, which moves on its own.
  if (found.some(({ related }) => related)) memo.findings.forget();
  return found.map((finding) => moved(finding, at, source));
}

function moved(finding: Diagnostic, from: SourceDocument, to: SourceDocument): Diagnostic {
  const lines = to.line - from.line;
  const distance = to.offset - from.offset;
  const { line, endLine, fix } = finding;
  return {
    ...finding,
    line: line + lines,
    endLine: endLine + lines,
    fix: to.isReadOnly
      ? undefined
      : fix && {
          title: fix.title,
          edits: fix.edits.map(({ start, end, text }) => ({
            start: start + distance,
            end: end + distance,
            text,
          })),
        },
  };
}
