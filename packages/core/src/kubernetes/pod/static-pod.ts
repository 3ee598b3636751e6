import type { PodSpec, PodTemplateSpec } from '@yurt-toolkit/schemas';
import { type Path, valueAt } from '../../model/index.js';
import type { Field } from '../field.js';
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

export function checkStaticPod(template: PodTemplateSpec, field: Field): void {
  checkLonePod(template, field);
  if (template.spec !== undefined && field.judgesPods) {
    checkStandsAlone(template.spec, field.at('spec'));
  }
}

function checkStandsAlone(spec: PodSpec, field: Field): void {
  reportReferences(spec, field, inSpec);
  field.each('volumes', spec.volumes, (volume, item) => {
    reportReferences(volume, item, inVolume);
    item.at('projected').each('sources', volume.projected?.sources, (source, projection) => {
      reportReferences(source, projection, inVolume);
    });
  });
  for (const { container, field: owner } of listContainers(spec, field)) {
    for (const key of ['env', 'envFrom'] as const) {
      owner.each<object>(key, container[key], (entry, item) =>
        reportReferences(entry, item, inEnvironment),
      );
    }
  }
}

function reportReferences(object: object, field: Field, references: References): void {
  for (const [path, kind] of references) {
    if (!valueAt(object, path)) continue;
    const message = `A static pod runs without the API server and cannot use a ${kind}. Remove this, and put what the pod needs on the node, to mount with "hostPath".`;
    field.add({ rule: 'static-pod-reference', path: [...field.path, ...path], message });
  }
}
