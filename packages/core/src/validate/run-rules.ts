import { type Kind, latestRelease, type Resource, type Target } from '@yurt-toolkit/schemas';
import { catalogue, type RuleId } from '../catalogue/index.js';
import { type Finding, mapPaths, ownValue, type Settings, type Severity } from '../model/index.js';
import { checkMetadata } from '../rules/metadata.js';
import { resourceRules } from '../rules/resources/index.js';
import type { Rule } from '../rules/rule.js';
import { checkWellKnownKeys } from '../rules/well-known/index.js';
import { workloadRules } from '../rules/workloads/index.js';
import type { Scope } from '../scope/index.js';
import { analyseObject, type ObjectAnalysis } from './analyse-object.js';

/** What an object is judged against, besides its target. */
export interface Surroundings {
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

const rulesByKind = { ...workloadRules, ...resourceRules } as Partial<
  Record<Kind, readonly Rule<Resource>[]>
>;

/** Checks an object that has no text, such as one from a cluster or an admission request. */
export function checkObject(
  value: unknown,
  settings: Settings,
  surroundings: Surroundings,
): ObjectCheck {
  const analysis = analyseObject(value, settings);
  const findings = findingsOf(analysis, settings, surroundings).flatMap((finding) => {
    const severity = severityOf(finding, settings);
    return severity === 'off' ? [] : [{ ...finding, severity }];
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
  { scope, previous }: Surroundings,
): Finding[] {
  const { resource, target, writtenPath } = analysis;
  const findings = [...analysis.findings];
  const report = (finding: Finding): void => {
    findings.push(writtenPath ? mapPaths(finding, writtenPath) : finding);
  };
  if (!analysis.ours) {
    checkWellKnownKeys(analysis.value, { target: targetForOtherKinds(settings), scope, report });
  } else if (resource && target && analysis.runs) {
    const context = { target, scope, previous: previous?.(resource), report };
    checkMetadata(resource, context);
    checkWellKnownKeys(resource, context);
    for (const rule of rulesByKind[resource.kind] ?? []) rule(resource, context);
  }
  return findings;
}

function targetForOtherKinds({ openyurt, kubernetes }: Settings): Target {
  return { openyurt: openyurt === 'auto' ? latestRelease : openyurt, kubernetes };
}
