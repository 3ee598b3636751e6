import type { PodSpec } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkUnique } from '../fields.js';
import { checkLabels } from '../metadata.js';
import { checkDnsSubdomain, checkQualifiedName } from '../names.js';
import type { Site } from '../site.js';
import { checkTolerations } from '../taints.js';
import { checkAffinity } from './affinity.js';
import type { PodContext } from './context.js';
import { checkTopologySpread } from './spread.js';

export function checkScheduling(pod: PodContext, site: Site): void {
  const { spec } = pod;
  checkLabels(spec.nodeSelector, site.at('nodeSelector'));
  checkTolerations(spec.tolerations, site.at('tolerations'));
  checkAffinity(pod, site.at('affinity'));
  checkTopologySpread(pod, site);
  if (spec.nodeName) checkDnsSubdomain(spec.nodeName, site.at('nodeName'));
  if (spec.priorityClassName) {
    checkDnsSubdomain(spec.priorityClassName, site.at('priorityClassName'));
  }
  if (spec.runtimeClassName !== undefined) {
    checkDnsSubdomain(spec.runtimeClassName, site.at('runtimeClassName'));
  }
  if (spec.preemptionPolicy !== undefined && site.has('NonPreemptingPriority')) {
    checkChoice(
      spec.preemptionPolicy,
      site.at('preemptionPolicy'),
      choicesOf('PodSpec', 'preemptionPolicy'),
    );
  }
  if (spec.schedulingGates?.length && site.has('PodSchedulingReadiness')) checkGates(spec, site);
}

function checkGates({ schedulingGates, nodeName }: PodSpec, site: Site): void {
  const seen = new Map<string, Site>();
  site.each('schedulingGates', schedulingGates, ({ name }, gate) => {
    checkQualifiedName(name, gate.at('name'));
    if (name) checkUnique(name, gate.at('name'), seen, 'scheduling gate');
  });
  if (nodeName && site.judgesPods) {
    const message =
      'A pod that waits at "schedulingGates" cannot have a node already. Remove "nodeName" or the gates.';
    site.at('nodeName').report('conflicting-fields', message);
  }
}

/** Admission copies these fields from a class, and refuses a pod that says otherwise. */
export function checkFieldsOfClasses(spec: PodSpec, site: Site): void {
  const warn = (field: string, kind: string, reference: string): void => {
    const message = `${quote(field)} is filled in from the pod's ${kind}, and a pod that sets another value is refused. Remove it, and set ${quote(reference)}.`;
    site.at(field).report('set-by-admission', message, { anchor: 'key' });
  };
  if (!spec.priorityClassName) {
    if (spec.priority) warn('priority', 'PriorityClass', 'priorityClassName');
    if (spec.preemptionPolicy === 'Never') {
      warn('preemptionPolicy', 'PriorityClass', 'priorityClassName');
    }
  }
  if (
    spec.overhead !== undefined &&
    !spec.runtimeClassName &&
    Object.keys(spec.overhead).length > 0
  ) {
    warn('overhead', 'RuntimeClass', 'runtimeClassName');
  }
}
