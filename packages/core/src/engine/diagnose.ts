import type { Diagnostic, Finding, Severity } from '../model/index.js';
import { ignoredRules } from '../yaml/index.js';
import {
  analysedIn,
  type DocumentAnalysis,
  isOfValueAlone,
  type PlacedObject,
  spellingIn,
  withRepairedIndentation,
} from './analyse-document.js';
import type { Definitions } from './definitions.js';
import { rulesIgnoredBy } from './ignore-annotation.js';
import { type Located, type ObjectFinding, Placer } from './placer.js';
import { findingsOf, severityOf, type CheckContext } from './run-rules.js';
import { isAboutVariable } from './variables/find.js';

/** Amends the rules' findings on an object by what a cluster has said of it. */
export type Review = (object: PlacedObject, findings: readonly Finding[]) => readonly Finding[];

export interface DiagnoseOptions extends CheckContext {
  readonly review?: Review | undefined;
  /** Given, an object that was defined before is reported. */
  readonly definitions?: Definitions;
  /** Leaves out findings of severity `info`, which saves locating them. */
  readonly omitInfo?: boolean;
}

/** Runs the rules on a document, and gives all its findings their positions, in order. */
export function diagnose(alone: DocumentAnalysis, options: DiagnoseOptions): Diagnostic[] {
  const analysis = analysedIn(options.scope, alone);
  const { document, settings, reindented, textFindings } = analysis;
  const shownAs = (finding: Finding | Located): Severity | undefined => {
    const severity = severityOf(finding, settings);
    return severity === 'off' || (severity === 'info' && options.omitInfo) ? undefined : severity;
  };
  const findings = objectFindings(analysis, options).filter(({ finding }) => shownAs(finding));
  if (findings.length + textFindings.length === 0 && reindented === undefined) return [];

  // A stray dash can leave every field in order, and show only in what the rules find.
  if (
    !analysis.indentationChecked &&
    findings.some(({ finding }) => shownAs(finding) === 'error' && !isOfValueAlone(finding))
  ) {
    const repaired = withRepairedIndentation(analysis);
    if (repaired.reindented) return diagnose(repaired, options);
  }

  const placer = new Placer(analysis);
  const located = blamingPasted([
    ...(reindented?.findings ?? []).map((finding) => placer.placeIndentation(finding)),
    ...textFindings.map((finding) => placer.placeText(finding)),
    ...findings.map((finding) => placer.placeFinding(finding)),
  ]).sort((left, right) => left.span.start - right.span.start);

  const isIgnored = ignoredRules(document.text);
  const diagnostics = new Map<string, Diagnostic>();
  for (const finding of located) {
    const severity = shownAs(finding);
    if (severity === undefined || isIgnored(finding.rule, finding.span)) continue;
    if (ignoresTextFinding(analysis, finding.rule)) continue;
    // A value that is reached through several aliases is still one mistake.
    const key = `${finding.span.start} ${finding.rule} ${finding.message}`;
    if (!diagnostics.has(key)) diagnostics.set(key, placer.diagnostic(finding, severity));
  }
  return [...diagnostics.values()];
}

/** A list with typographic dashes reads as one string, whose wrong type is then no second fault. */
function blamingPasted(found: Located[]): Located[] {
  const pasted = found.find(({ rule }) => rule === 'pasted-character');
  const effect = found.find(
    ({ rule, span }) => rule === 'wrong-type' && span.start === pasted?.span.start,
  );
  if (effect === undefined) return found;
  return found
    .filter((finding) => finding !== effect)
    .map((finding) => (finding === pasted ? { ...finding, severity: 'error' } : finding));
}

export function objectFindings(
  analysis: DocumentAnalysis,
  options: DiagnoseOptions,
): ObjectFinding[] {
  const found: ObjectFinding[] = [];
  const { ownedBy, text } = analysis.document;
  // ytt's expressions are comments, so of what is read only the names of fields are final.
  const isYtt = ownedBy === 'template' && !analysis.settings.literal && text.includes('#@');
  const spellingAt = spellingIn(analysis.reindented?.text ?? text);
  for (const object of analysis.objects) {
    const own = findingsOf(object, analysis.settings, options, (path) =>
      spellingAt([...object.place.path, ...path]),
    );
    for (const finding of options.review?.(object, own) ?? own) {
      if (isYtt && finding.rule !== 'unknown-field') continue;
      if (!rulesIgnoredBy(object.value).includes(finding.rule)) found.push({ object, finding });
    }
    const repeat = options.definitions?.record(object);
    if (repeat && !isSilenced(repeat.finding, object)) {
      const elsewhere = { ...repeat.first, message: 'It is first defined here.' };
      found.push({ object, finding: repeat.finding, elsewhere });
    }
  }
  return found;
}

function isSilenced(finding: Finding, { value, variables }: PlacedObject): boolean {
  if (variables && isAboutVariable(finding, value)) return true;
  return rulesIgnoredBy(value).includes(finding.rule);
}

/** Faults of the text are the whole document's, so each of its objects must ignore them. */
function ignoresTextFinding({ objects }: DocumentAnalysis, rule: string): boolean {
  return objects.length > 0 && objects.every(({ value }) => rulesIgnoredBy(value).includes(rule));
}
