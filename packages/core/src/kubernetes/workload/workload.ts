import {
  type Deployment,
  kubernetesShape,
  type LabelSelector,
  type ObjectShape,
  type PodSpec,
  type StatefulSet,
} from '@yurt-toolkit/schemas';
import { ownValue, quote, type Report } from '../../model/index.js';
import type { ValidationOptions } from '../behaviours.js';
import { checkRange } from '../field-checks.js';
import { Field } from '../field.js';
import { checkFinalizerDomains, checkObjectMeta, type StringMap } from '../metadata.js';
import { isLabelValue, isQualifiedName } from '../names.js';
import { checkFieldsOfClasses } from '../pod/scheduling.js';
import { checkPodMetadata, checkPodTemplate } from '../pod/template.js';
import { checkLabelSelector, isEmptySelector, matchesExpression } from '../selectors.js';
import { checkDeploymentSpec, deploymentAdditions } from './deployment.js';
import { checkStatefulSet, statefulSetAdditions } from './stateful-set.js';

export type Workload = Deployment | StatefulSet;

export function isStatefulSet(workload: Workload): workload is StatefulSet {
  return workload.kind === 'StatefulSet';
}

export function shapeOf({ kind }: { readonly kind?: string }): ObjectShape {
  return kubernetesShape(kind === 'StatefulSet' ? kind : 'Deployment');
}

/** Judges an undefaulted workload, told apart by its `kind`, and the pods and claims it creates. */
export function validateWorkload(
  workload: Workload,
  options: ValidationOptions,
  report: Report,
): void {
  const root = Field.of([], report, options);
  if (root.judgesPods) checkMetadata(workload, root.at('metadata'));
  const field = root.at('spec');
  const { spec } = workload;
  if (spec === undefined) {
    field.missing('Give the "selector" and the "template" of the pods.');
    return;
  }
  checkRange(spec.replicas, field.at('replicas'), 0);
  let additions = deploymentAdditions;
  if (isStatefulSet(workload)) {
    checkStatefulSet(workload, root);
    additions = statefulSetAdditions(spec);
  } else checkDeploymentSpec(spec, field);

  const { selector, template } = spec;
  const isUsable = checkSelector(selector, field.at('selector'));
  if (template === undefined) {
    field.at('template').missing('Describe the pods to create.');
    return;
  }
  if (selector && isUsable) checkSelectsPods(selector, template.metadata?.labels, field);
  const isSeen =
    field.judgesPods || !additions.isOfStatefulSet || field.has('statefulSetTemplateIsChecked');
  if (isSeen) checkPodTemplate(template, field.at('template'), additions);
  else checkPodMetadata(template.metadata, field.at('template', 'metadata'));
  if (template.spec !== undefined) checkRunsForever(template.spec, field.at('template', 'spec'));
}

function checkMetadata({ metadata }: Workload, field: Field): void {
  if (!metadata?.name && !metadata?.generateName) field.at('name').missing();
  checkObjectMeta(metadata, field);
  checkFinalizerDomains(metadata?.finalizers, field);
}

/** Returns whether the selector is valid. */
function checkSelector(selector: LabelSelector | undefined, field: Field): boolean {
  if (selector === undefined) {
    field.missing('Repeat the labels of the pod template under "selector.matchLabels".');
    return false;
  }
  if (isEmptySelector(selector)) {
    const message =
      'An empty selector would take every pod of the namespace. Repeat the labels of the pod template under "matchLabels".';
    field.report('invalid-selector', message);
    return false;
  }
  return field.passes(() => checkLabelSelector(selector, field));
}

function checkSelectsPods(
  selector: LabelSelector,
  labels: StringMap | undefined,
  spec: Field,
): void {
  const fault = findMismatch(selector, labels);
  // A malformed label has its own finding, and is probably the one that the selector wants.
  if (fault === undefined || Object.entries(labels ?? {}).some(isMalformedLabel)) return;
  const labelsField = spec.at('template', 'metadata', 'labels');
  const field = ownValue(labels, fault.key) === undefined ? labelsField : labelsField.at(fault.key);
  const message = `${fault.cause}, so the workload would not find its own pods. Make the labels and the selector agree.`;
  const related = [{ message: 'The selector.', path: spec.at('selector').path }];
  field.report('selector-mismatch', message, { related });
}

function isMalformedLabel([key, value]: [string, string]): boolean {
  return !isQualifiedName(key) || !isLabelValue(value);
}

function findMismatch(
  { matchLabels = {}, matchExpressions }: LabelSelector,
  labels: StringMap | undefined,
): { key: string; cause: string } | undefined {
  for (const [key, wanted] of Object.entries(matchLabels)) {
    const value = ownValue(labels, key);
    if (value === wanted) continue;
    const actual =
      value === undefined ? 'the pod template lacks it' : `the pod template has ${quote(value)}`;
    return {
      key,
      cause: `The selector wants the label ${quote(key)} to be ${quote(wanted)}, but ${actual}`,
    };
  }
  const key = matchExpressions?.find((expression) => !matchesExpression(expression, labels))?.key;
  return key === undefined
    ? undefined
    : { key, cause: `The pod template fails the selector's test of the label ${quote(key)}` };
}

function checkRunsForever(spec: PodSpec, field: Field): void {
  if (spec.restartPolicy && spec.restartPolicy !== 'Always') {
    const policy = field.at('restartPolicy');
    const message = `The pods of a workload always restart, so "restartPolicy" cannot be ${quote(spec.restartPolicy)}. Use "Always", or a Job for work that ends.`;
    policy.report('invalid-restart-policy', message, { repair: policy.changeTo('Always') });
  }
  if (spec.activeDeadlineSeconds !== undefined) {
    const deadline = field.at('activeDeadlineSeconds');
    const message =
      'The pods of a workload run until they are replaced, and take no "activeDeadlineSeconds". Remove it.';
    deadline.report('forbidden-field', message, { anchor: 'key', repair: deadline.removal() });
  }
  if (field.judgesPods) checkFieldsOfClasses(spec, field);
}
