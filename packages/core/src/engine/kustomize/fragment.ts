import { createScope } from '../../kinds/index.js';
import type { Diagnostic, Finding, RuleId, Settings, SourceDocument } from '../../model/index.js';
import {
  analyseAsWritten,
  type DocumentAnalysis,
  withRepairedIndentation,
} from '../analyse-document.js';
import { diagnose } from '../diagnose.js';
import { isDirective } from './values.js';

/** What is wrong whatever the rest of the object is, and whichever release it is for. */
const rulesOfForm: readonly RuleId[] = [
  'unknown-field',
  'wrong-nesting',
  'misplaced-field',
  'field-of-other-api-version',
  'wrong-type',
  'unquoted-string',
];

export function isRuleOfForm(rule: string): boolean {
  return rulesOfForm.some((known) => known === rule);
}

/** Checks a part of an object, such as a patch, for field names, types and indentation alone. */
export function diagnoseFragment(document: SourceDocument, settings: Settings): Diagnostic[] {
  const written = analyseAsWritten(document, settings);
  const { textFindings, objects } = formOnly(written);
  if (textFindings.length === 0 && objects.every(({ findings }) => findings.length === 0))
    return [];
  const analysis = formOnly(withRepairedIndentation(written));
  const lines = document.text.split('\n');
  return diagnose(analysis, { scope: createScope([]) }).filter(
    ({ rule, line, column, endColumn }) =>
      rule !== 'unquoted-string' ||
      !isStringToKustomize(lines[line - document.line]?.slice(column - 1, endColumn - 1)),
  );
}

function formOnly(analysis: DocumentAnalysis): DocumentAnalysis {
  const objects = analysis.objects
    .filter(({ ours }) => ours)
    .map((object) => ({ ...object, runs: false, findings: object.findings.filter(isOfForm) }));
  return { ...analysis, objects, indentationChecked: true };
}

function isOfForm({ rule, path }: Finding): boolean {
  return isRuleOfForm(rule) && !path.some(isDirective);
}

/** Unlike kubectl, kustomize reads YAML 1.2, and puts quotes around these in its output. */
function isStringToKustomize(spelling = ''): boolean {
  return /^(y|n|yes|no|on|off)$/i.test(spelling);
}
