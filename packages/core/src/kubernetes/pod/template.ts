import type { ObjectMeta, PodTemplateSpec } from '@yurt-toolkit/schemas';
import { choicesOf } from '../choices.js';
import { checkContainers } from '../container/container.js';
import { checkChoice, checkRange, largestInt32 } from '../fields.js';
import {
  checkAnnotations,
  checkFinalizerDomains,
  checkFinalizers,
  checkLabels,
} from '../metadata.js';
import { checkDnsLabel, checkDnsSubdomain, checkQualifiedName } from '../names.js';
import type { Site } from '../site.js';
import { checkVolumes } from '../volumes/volumes.js';
import { checkPodAnnotations } from './annotations.js';
import { listContainers, type PodAdditions, type PodContext } from './context.js';
import { checkNameResolution } from './dns.js';
import { checkPodResources } from './resources.js';
import { checkScheduling } from './scheduling.js';
import { checkSecurity } from './security.js';
import { checkHostProcess, checkOperatingSystem } from './windows.js';

/** A pod that no controller makes, so that it may run to completion. */
export function checkLonePod(template: PodTemplateSpec, site: Site): void {
  checkPodTemplate(template, site, { claims: [], labelKeys: [] });
  const { restartPolicy, activeDeadlineSeconds } = template.spec ?? {};
  if (restartPolicy) {
    checkChoice(
      restartPolicy,
      site.at('spec', 'restartPolicy'),
      choicesOf('PodSpec', 'restartPolicy'),
    );
  }
  checkRange(activeDeadlineSeconds, site.at('spec', 'activeDeadlineSeconds'), 1, largestInt32);
}

/** All but `restartPolicy` and `activeDeadlineSeconds`, which depend on what owns the pod. */
export function checkPodTemplate(
  { metadata, spec }: PodTemplateSpec,
  template: Site,
  additions: PodAdditions,
): void {
  const meta = template.at('metadata');
  checkPodMetadata(metadata, meta);

  const site = template.at('spec');
  if (spec === undefined) {
    site.missing('Describe the pod, with at least one entry under "containers".');
    return;
  }
  const pod: PodContext = {
    spec,
    site,
    labels: metadata?.labels,
    additions,
    containers: listContainers(spec, site),
  };
  checkPodAnnotations(metadata?.annotations, meta.at('annotations'), pod);
  if (!spec.containers?.length) site.at('containers').missing('List at least one container.');
  if (spec.ephemeralContainers?.length && site.has('EphemeralContainers')) {
    const message =
      'Ephemeral containers are added to a running pod, as "kubectl debug" does. Remove them from the template.';
    site.at('ephemeralContainers').report('forbidden-field', message);
  }
  checkContainers(pod, checkVolumes(pod, site));
  checkPodResources(pod, site);
  checkSecurity(pod, site);
  checkOperatingSystem(pod, site);
  checkHostProcess(pod, site);
  checkScheduling(pod, site);
  checkNameResolution(spec, site);
  checkPodNames(pod, site);
}

/** A pod takes nothing else from the metadata of its template. */
export function checkPodMetadata(metadata: ObjectMeta | undefined, site: Site): void {
  checkLabels(metadata?.labels, site.at('labels'));
  checkAnnotations(metadata?.annotations, site.at('annotations'));
  if (!site.judgesPods) return;
  checkFinalizers(metadata?.finalizers, site);
  checkFinalizerDomains(metadata?.finalizers, site);
}

function checkPodNames({ spec, additions }: PodContext, site: Site): void {
  const account = spec.serviceAccountName ? 'serviceAccountName' : 'serviceAccount';
  if (spec[account]) checkDnsSubdomain(spec[account], site.at(account));
  for (const field of ['hostname', 'subdomain'] as const) {
    if (spec[field] && !additions.isOfStatefulSet) checkDnsLabel(spec[field], site.at(field));
  }
  site.each('readinessGates', spec.readinessGates, ({ conditionType }, gate) => {
    checkQualifiedName(conditionType, gate.at('conditionType'));
  });
}
