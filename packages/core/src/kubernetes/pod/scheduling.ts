import type { PodSpec } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkEnum, checkUnique } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkLabels } from '../metadata.js';
import { checkDnsSubdomain, checkQualifiedName } from '../names.js';
import { checkTolerations } from '../taints.js';
import { checkAffinity } from './affinity.js';
import type { PodContext } from './context.js';
import { checkTopologySpread } from './spread.js';

export function checkScheduling(pod: PodContext, field: Field): void {
  const { spec } = pod;
  checkLabels(spec.nodeSelector, field.at('nodeSelector'));
  checkTolerations(spec.tolerations, field.at('tolerations'));
  checkAffinity(pod, field.at('affinity'));
  checkTopologySpread(pod, field);
  if (spec.nodeName) checkDnsSubdomain(spec.nodeName, field.at('nodeName'));
  if (spec.priorityClassName) {
    checkDnsSubdomain(spec.priorityClassName, field.at('priorityClassName'));
  }
  if (spec.runtimeClassName !== undefined) {
    checkDnsSubdomain(spec.runtimeClassName, field.at('runtimeClassName'));
  }
  if (field.has('NonPreemptingPriority')) {
    checkEnum(spec.preemptionPolicy, field.at('preemptionPolicy'), 'PodSpec');
  }
  if (spec.schedulingGates?.length && field.has('PodSchedulingReadiness')) checkGates(spec, field);
}

function checkGates({ schedulingGates, nodeName }: PodSpec, field: Field): void {
  const seen = new Map<string, Field>();
  field.each('schedulingGates', schedulingGates, ({ name }, gate) => {
    checkQualifiedName(name, gate.at('name'));
    if (name) checkUnique(name, gate.at('name'), seen, 'scheduling gate');
  });
  if (nodeName && field.judgesPods) {
    const message =
      'A pod that waits at "schedulingGates" cannot have a node already. Remove "nodeName" or the gates.';
    field.at('nodeName').report('conflicting-fields', message);
  }
}

/** Admission copies these fields from a class, and refuses a pod that says otherwise. */
export function checkFieldsOfClasses(spec: PodSpec, field: Field): void {
  const warn = (key: string, kind: string, reference: string): void => {
    const message = `${quote(key)} is filled in from the pod's ${kind}, and a pod that sets another value is refused. Remove it, and set ${quote(reference)}.`;
    field.at(key).report('set-by-admission', message, { anchor: 'key' });
  };
  if (!spec.priorityClassName) {
    if (spec.priority) warn('priority', 'PriorityClass', 'priorityClassName');
    if (spec.preemptionPolicy === 'Never') {
      warn('preemptionPolicy', 'PriorityClass', 'priorityClassName');
    }
  }
  if (spec.overhead && !spec.runtimeClassName && Object.keys(spec.overhead).length > 0) {
    warn('overhead', 'RuntimeClass', 'runtimeClassName');
  }
}
