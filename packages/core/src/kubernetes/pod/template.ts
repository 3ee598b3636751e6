import type { ObjectMeta, PodTemplateSpec } from '@yurt-toolkit/schemas';
import { checkContainers } from '../container/container.js';
import { checkEnumOrEmpty, checkRange, largestInt32, reportConflict } from '../field-checks.js';
import type { Field } from '../field.js';
import {
  checkAnnotations,
  checkFinalizerDomains,
  checkFinalizers,
  checkLabels,
} from '../metadata.js';
import { checkDnsLabel, checkDnsSubdomain, checkQualifiedName } from '../names.js';
import { checkVolumes } from '../volumes/volumes.js';
import { checkPodAnnotations } from './annotations.js';
import {
  listContainers,
  type PodAdditions,
  type PodContext,
  serviceAccountField,
} from './context.js';
import { checkNameResolution } from './dns.js';
import { checkPodResources } from './resources.js';
import { checkScheduling } from './scheduling.js';
import { checkSecurity } from './security.js';
import { checkHostProcess, checkOperatingSystem } from './windows.js';

/** A pod that no controller makes, so that it may run to completion. */
export function checkLonePod(template: PodTemplateSpec, field: Field): void {
  checkPodTemplate(template, field, { claims: [], labelKeys: [] });
  const { restartPolicy, activeDeadlineSeconds } = template.spec ?? {};
  checkEnumOrEmpty(restartPolicy, field.at('spec', 'restartPolicy'), 'PodSpec');
  checkRange(activeDeadlineSeconds, field.at('spec', 'activeDeadlineSeconds'), 1, largestInt32);
}

/** All but `restartPolicy` and `activeDeadlineSeconds`, which depend on what owns the pod. */
export function checkPodTemplate(
  { metadata, spec }: PodTemplateSpec,
  template: Field,
  additions: PodAdditions,
): void {
  const meta = template.at('metadata');
  checkPodMetadata(metadata, meta);

  const field = template.at('spec');
  if (spec === undefined) {
    field.missing('Describe the pod, with at least one entry under "containers".');
    return;
  }
  const pod: PodContext = {
    spec,
    field,
    labels: metadata?.labels,
    additions,
    containers: listContainers(spec, field),
  };
  checkPodAnnotations(metadata?.annotations, meta.at('annotations'), pod);
  if (!spec.containers?.length) field.at('containers').missing('List at least one container.');
  if (spec.ephemeralContainers?.length && field.has('EphemeralContainers')) {
    const message =
      'Ephemeral containers are added to a running pod, as "kubectl debug" does. Remove them from the template.';
    field.at('ephemeralContainers').report('forbidden-field', message);
  }
  checkContainers(pod, checkVolumes(pod, field));
  checkPodResources(pod, field);
  checkSecurity(pod, field);
  checkOperatingSystem(pod, field);
  checkHostProcess(pod, field);
  checkScheduling(pod, field);
  checkNameResolution(spec, field);
  checkPodNames(pod, field);
}

/** A pod takes nothing else from the metadata of its template. */
export function checkPodMetadata(metadata: ObjectMeta | undefined, field: Field): void {
  checkLabels(metadata?.labels, field.at('labels'));
  checkAnnotations(metadata?.annotations, field.at('annotations'));
  if (!field.judgesPods) return;
  checkFinalizers(metadata?.finalizers, field);
  checkFinalizerDomains(metadata?.finalizers, field);
}

function checkPodNames({ spec, additions }: PodContext, field: Field): void {
  const account = serviceAccountField(spec);
  if (spec[account]) checkDnsSubdomain(spec[account], field.at(account));
  for (const key of ['hostname', 'subdomain'] as const) {
    if (spec[key] && !additions.isOfStatefulSet) checkDnsLabel(spec[key], field.at(key));
  }
  if (spec.hostnameOverride !== undefined && field.has('HostnameOverride')) {
    const override = field.at('hostnameOverride');
    if (spec.hostNetwork) reportConflict(override, 'hostNetwork');
    else if (spec.setHostnameAsFQDN) reportConflict(override, 'setHostnameAsFQDN');
    else checkDnsSubdomain(spec.hostnameOverride, override);
  }
  field.each('readinessGates', spec.readinessGates, ({ conditionType }, gate) => {
    checkQualifiedName(conditionType, gate.at('conditionType'));
  });
}
