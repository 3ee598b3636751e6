import { hasTrait, type Resource, type Target } from '@yurt-toolkit/schemas';
import { checkKubernetesObject, checkWellKnownKeys, runRules, type Scope } from '../kinds/index.js';
import type { KubernetesObject } from '../kubernetes/index.js';
import {
  blameVariable,
  deepEqual,
  type Finding,
  formatPath,
  groupBy,
  mapPaths,
  ownValue,
  type RuleId,
  runtimeFor,
  type Settings,
  type Severity,
} from '../model/index.js';
import type { Spelling } from '../schema/index.js';
import { isOfTemplate, targetForOtherKinds } from './analyse-kubernetes.js';
import { analyseObject, type ObjectAnalysis } from './analyse-object.js';
import { catalogue } from './catalogue.js';
import { rulesIgnoredBy } from './ignore-annotation.js';
import { findingsBesideMisplaced } from './misplaced.js';
import { independentFindings } from './variables/independent.js';
import { withWrongTypesUnknown } from './variables/masked.js';
import { blamesStandIn } from './variables/stand-ins.js';

/** What an object is judged against, besides its target. */
export interface CheckContext {
  readonly scope: Scope;
  /** The stored object that a resource would replace, in the resource's own API version. */
  readonly previous?: (resource: Resource) => Resource | undefined;
}

export interface RatedFinding extends Finding {
  readonly severity: Severity;
}

export interface ObjectCheck extends ObjectAnalysis {
  readonly findings: readonly RatedFinding[];
}

/** Checks an object that has no text, such as one from a cluster or an admission request. */
export function checkObject(
  value: unknown,
  settings: Settings,
  context: CheckContext,
): ObjectCheck {
  const analysis = analyseObject(value, settings);
  const findings = findingsOf(analysis, settings, context).flatMap((finding) => {
    const severity = severityOf(finding, settings);
    // On a cluster an error stands, since no annotation makes the object run.
    const isIgnored = severity !== 'error' && rulesIgnoredBy(value).includes(finding.rule);
    return severity === 'off' || isIgnored ? [] : [{ ...finding, severity }];
  });
  return { ...analysis, findings };
}

export function severityOf(
  finding: { readonly rule: RuleId; readonly severity?: Severity },
  settings: Settings,
): Severity | 'off' {
  return (
    ownValue(settings.rules, finding.rule) ?? finding.severity ?? catalogue[finding.rule].severity
  );
}

/** The analysis's own findings and those of the rules, with paths as the author wrote them. */
export function findingsOf(
  analysis: ObjectAnalysis,
  settings: Settings,
  { scope, previous }: CheckContext,
  spelling?: Spelling,
): Finding[] {
  const { target, writtenPath, ours, builtIn, approximation, variables = false } = analysis;
  const resource = analysis.resource ?? approximation;
  if (ours && !(resource && target && analysis.runs)) {
    const judgeMeant = (meant: ObjectAnalysis): Finding[] =>
      findingsOf(meant, settings, { scope, previous });
    const masked = withWrongTypesUnknown(analysis, settings);
    const others = masked
      ? judgeMeant(masked)
      : findingsBesideMisplaced(analysis, settings, judgeMeant);
    return [...analysis.findings, ...others.filter((one) => severityOf(one, settings) === 'error')];
  }
  const judge = (object: unknown, among: Scope): Finding[] => {
    const findings: Finding[] = [];
    const report = (finding: Finding): void => void findings.push(finding);
    if (resource && target) {
      runRules(object as Resource, {
        target,
        scope: among,
        settings,
        spelling,
        previous: previous?.(resource),
        report,
      });
    } else {
      const context = { target: targetForOtherKinds(settings), scope: among, settings, report };
      checkWellKnownKeys(object, context);
      if (builtIn?.meant) checkKubernetesObject(object as KubernetesObject, builtIn.shape, context);
    }
    return findings;
  };

  const object = resource ?? builtIn?.meant ?? analysis.value;
  let found = judge(object, scope);
  const shape = analysis.definition?.shape ?? builtIn?.shape;
  if (approximation && shape) {
    found = found.filter((finding) => !blamesStandIn(finding, analysis.value, shape));
  }
  if (found.length > 0 && (variables || scope.withVariables)) {
    found = independentFindings(found, { object, shape, scope, hasVariables: variables, judge });
  }
  // The advice quotes the value.
  const mayQuote = builtIn?.shape.name !== 'Secret';
  if (!variables && mayQuote) found = found.map((finding) => blameVariable(finding, object));
  if (target && resource && isEndedByPanic(target, runtimeFor(settings, resource.kind))) {
    found = found.map((finding) => (finding.panics ? { ...finding, severity: 'error' } : finding));
  }
  if (writtenPath) found = found.map((finding) => mapPaths(finding, writtenPath));
  if (builtIn) found = found.filter((finding) => isNewFault(finding, analysis, settings));
  const skipsWebhook = (): boolean =>
    resource?.kind === 'NodePool' &&
    target !== undefined &&
    hasTrait(target, 'poolDefaultedOnlyOnCreate') &&
    previous?.(resource) !== undefined;
  return blamingAbsentFields(analysis.findings, found, settings, skipsWebhook);
}

/** Rules see the empty value that a webhook gives an absent field. Its absence is the one cause. */
function blamingAbsentFields(
  own: readonly Finding[],
  found: readonly Finding[],
  settings: Settings,
  skipsWebhook: () => boolean,
): Finding[] {
  const isAbsence = ({ rule }: Finding): boolean => rule === 'missing-field';
  if (!own.some(isAbsence)) return [...own, ...found];
  const byPath = groupBy(found, ({ path }) => [formatPath(path)]);
  const causes = own.map((finding): Finding => {
    if (!isAbsence(finding)) return finding;
    const effects = byPath.get(formatPath(finding.path)) ?? [];
    byPath.delete(formatPath(finding.path));
    const isFatal = effects.some((effect) => severityOf(effect, settings) === 'error');
    return isFatal || skipsWebhook() ? { ...finding, severity: 'error' } : finding;
  });
  return [...causes, ...[...byPath.values()].flat()];
}

/** OpenYurt's keys are judged even on an object that does not fit its shape. */
function isNewFault(finding: Finding, analysis: ObjectAnalysis, settings: Settings): boolean {
  const isRepeat =
    analysis.builtIn?.meant === undefined &&
    analysis.findings.some(({ path }) => deepEqual(path, finding.path));
  return !isRepeat && !isOfTemplate(finding, analysis.value, settings);
}

/** Under `auto` the release is only assumed, so nothing says that there is a manager to end. */
function isEndedByPanic(target: Target, named: Settings['openyurt']): boolean {
  return named === target.openyurt && hasTrait(target, 'panicEndsManager');
}
