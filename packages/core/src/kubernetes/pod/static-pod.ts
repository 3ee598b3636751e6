import type { PodSpec, PodTemplateSpec } from '@yurt-toolkit/schemas';
import { type Path, valueAt } from '../../model/index.js';
import type { Site } from '../site.js';
import { listContainers } from './context.js';
import { checkLonePod } from './template.js';

/** Where a part of a pod names an object of the API, and that object's kind. */
type References = readonly (readonly [Path, string])[];

const inSpec: References = [
  [['serviceAccountName'], 'ServiceAccount'],
  [['serviceAccount'], 'ServiceAccount'],
  [['imagePullSecrets', 0], 'Secret'],
  [['resourceClaims', 0], 'ResourceClaim'],
];
const inVolume: References = [
  [['configMap'], 'ConfigMap'],
  [['secret'], 'Secret'],
  [['serviceAccountToken'], 'ServiceAccount'],
  [['persistentVolumeClaim'], 'PersistentVolumeClaim'],
  [['ephemeral'], 'PersistentVolumeClaim'],
  [['csi'], 'CSIDriver'],
];
const inEnvironment: References = [
  [['valueFrom', 'configMapKeyRef'], 'ConfigMap'],
  [['valueFrom', 'secretKeyRef'], 'Secret'],
  [['configMapRef'], 'ConfigMap'],
  [['secretRef'], 'Secret'],
];

export function checkStaticPod(template: PodTemplateSpec, site: Site): void {
  checkLonePod(template, site);
  if (template.spec !== undefined && site.judgesPods) {
    checkStandsAlone(template.spec, site.at('spec'));
  }
}

function checkStandsAlone(spec: PodSpec, site: Site): void {
  reportReferences(spec, site, inSpec);
  site.each('volumes', spec.volumes, (volume, item) => {
    reportReferences(volume, item, inVolume);
    item.at('projected').each('sources', volume.projected?.sources, (source, projection) => {
      reportReferences(source, projection, inVolume);
    });
  });
  for (const { container, site: owner } of listContainers(spec, site)) {
    for (const field of ['env', 'envFrom'] as const) {
      owner.each<object>(field, container[field], (entry, item) =>
        reportReferences(entry, item, inEnvironment),
      );
    }
  }
}

function reportReferences(object: object, site: Site, references: References): void {
  for (const [path, kind] of references) {
    if (!valueAt(object, path)) continue;
    site.add({
      rule: 'static-pod-reference',
      path: [...site.path, ...path],
      message: `A static pod runs without the API server and cannot use a ${kind}. Remove this, and put what the pod needs on the node, to mount with "hostPath".`,
    });
  }
}
