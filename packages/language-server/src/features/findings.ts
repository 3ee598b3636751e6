import { type Definitions, diagnose } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import type { Diagnostic, SourceDocument, TextEdit } from '@yurt-toolkit/core/model';
import { isWorthBuilding, mergeFindings } from '@yurt-toolkit/workspace';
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
  if (workspace.roleOf(file) === 'manifest') return findingsIn(manifest, workspace.viewOf(file));
  const { builds } = workspace;
  const overlays = workspace.overlaysOf(file);
  if (!documents.some(isOurs) && !overlays.some(isWorthBuilding)) return [];
  const results = overlays.map((overlay) => {
    // The lines of an earlier build are no longer those of the file.
    const outcome = builds.isUnfinished(overlay)
      ? builds.withoutBuild(overlay)
      : builds.outcomeOf(overlay);
    const found = builds.findingsOf(outcome, workspace.viewIn(overlay, file).scope);
    return [outcome, found.filter((finding) => finding.file === file)] as const;
  });
  return mergeFindings(results).get(file) ?? [];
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
  if (isRedefined || source.column > 1 || source.ownedBy) {
    return diagnose(analysis, { scope, definitions });
  }
  const { at, found } = memo.findings.get(scope, (recorded) => ({
    at: source,
    found: diagnose(analysis, { scope: recorded }),
  }));
  // A related place may be in another document, which moves on its own.
  if (found.some(({ related }) => related)) memo.findings.forget();
  return found.map((finding) => moved(finding, at, source));
}

function moved(finding: Diagnostic, from: SourceDocument, to: SourceDocument): Diagnostic {
  const [lines, distance] = [to.line - from.line, to.offset - from.offset];
  const { line, endLine, fix } = finding;
  const shifted = ({ start, end, text }: TextEdit): TextEdit => ({
    start: start + distance,
    end: end + distance,
    text,
  });
  return {
    ...finding,
    line: line + lines,
    endLine: endLine + lines,
    fix: fix && { title: fix.title, edits: fix.edits.map(shifted) },
  };
}
