import { type Finding, formatPath, type Path, type Report } from '../../../model/index.js';
import { isError } from '../../catalogue.js';

/**
 * Gathers one resource's findings. Its template is judged as written, as rendered and as a webhook
 * sees it, and a value that fails several of these is reported by the first.
 */
export class Findings {
  private readonly byPath = new Map<string, Finding[]>();

  readonly report: Report = (finding) => {
    const key = formatPath(finding.path);
    const earlier = this.byPath.get(key) ?? [];
    if (earlier.some(isError)) return;
    const placeholder = earlier.find(({ rule }) => rule === 'unreplaced-placeholder');
    if (isError(finding)) {
      // A placeholder that stays in a name or a label is the cause of that value's error.
      this.byPath.set(key, [placeholder ? { ...placeholder, severity: 'error' } : finding]);
    } else if (!placeholder && !earlier.some(({ message }) => message === finding.message)) {
      this.byPath.set(key, [...earlier, finding]);
    }
  };

  all(): Finding[] {
    if (this.byPath.size === 0) return [];
    return withoutConsequences(blamingPlaceholders([...this.byPath.values()].flat()));
  }
}

/** A placeholder that stays in a patch's path is the cause of that patch's errors. */
function blamingPlaceholders(findings: readonly Finding[]): Finding[] {
  const patchOf = ({ path }: Finding): string =>
    formatPath(path.slice(0, path.indexOf('patches') + 2));
  const isCause = ({ rule, path }: Finding): boolean =>
    rule === 'unreplaced-placeholder' && isPatchPath(path);
  const blamed = new Set(findings.filter(isCause).map(patchOf));
  const failing = new Set(findings.filter(isError).map(patchOf));
  return findings.flatMap((finding) => {
    if (!blamed.has(patchOf(finding))) return finding;
    if (!isCause(finding)) return isError(finding) ? [] : finding;
    return failing.has(patchOf(finding)) ? { ...finding, severity: 'error' } : finding;
  });
}

export function isPatchPath(path: Path): boolean {
  return path.at(-1) === 'path' && path.at(-3) === 'patches';
}

/** Where a release's quirk is why a workload is refused, the quirk is the one error. */
function withoutConsequences(findings: readonly Finding[]): Finding[] {
  const quirks = new Map<string, Finding>();
  for (const finding of findings) {
    const { rule, path } = finding;
    if (rule === 'patch-merged-by-release') {
      quirks.set(`conflicting-fields ${formatPath(path)}`, finding);
    }
    if (rule === 'field-dropped-by-release') {
      const parent = formatPath(path.slice(0, -1));
      quirks.set(`refused-by-webhook ${parent}`, finding).set(`missing-field ${parent}`, finding);
    }
  }
  if (quirks.size === 0) return [...findings];
  const causeOf = ({ rule, path }: Finding): Finding | undefined => {
    const patchOrSelf = path.includes('value') ? path.slice(0, path.indexOf('value')) : path;
    return quirks.get(`${rule} ${formatPath(patchOrSelf)}`);
  };
  const causes = new Set(findings.map(causeOf));
  return findings
    .filter((finding) => causeOf(finding) === undefined)
    .map((finding) =>
      causes.has(finding)
        ? { ...finding, severity: 'error', message: `The workload is refused. ${finding.message}` }
        : finding,
    );
}
