import type { LiveObject } from '@yurt-toolkit/cluster';
import { goValue, withPodDefaults } from '@yurt-toolkit/core/kubernetes';
import { deepEqual, valueAt } from '@yurt-toolkit/core/model';
import {
  type DeploymentSpec,
  kubernetesShape,
  type PodTemplateSpec,
  type StatefulSetSpec,
} from '@yurt-toolkit/schemas';

export function sameMetadata(left: LiveObject, right: LiveObject): boolean {
  return deepEqual(managedMetadata(left), managedMetadata(right));
}

/**
 * Whether the server would store the same spec for both. Admission may still make them equal where
 * this says no; it is there so that a workload at rest costs no request.
 */
export function sameSpec(left: LiveObject, right: LiveObject): boolean {
  return deepEqual(storedSpec(left), storedSpec(right));
}

export function samePods(left: LiveObject, right: LiveObject): boolean {
  return deepEqual(
    valueAt(storedSpec(left), ['template']),
    valueAt(storedSpec(right), ['template']),
  );
}

function managedMetadata({ metadata }: LiveObject): unknown {
  const { labels = {}, annotations = {}, ownerReferences = [] } = metadata;
  const owners = Object.fromEntries(ownerReferences.map((owner) => [owner.uid, owner]));
  return { labels, annotations, owners };
}

function storedSpec({ kind, spec }: LiveObject): unknown {
  // It is the server's own, or has been merged with a render.
  const typed = spec as DeploymentSpec & StatefulSetSpec;
  const common = { revisionHistoryLimit: 10, ...typed, template: storedPods(typed.template) };
  return kind === 'StatefulSet'
    ? goValue(withStatefulSetDefaults(common), kubernetesShape('StatefulSetSpec'))
    : goValue(withDeploymentDefaults(common), kubernetesShape('DeploymentSpec'));
}

function storedPods(template: PodTemplateSpec = {}): PodTemplateSpec {
  const spec = withPodDefaults(template.spec ?? {});
  const account = spec.serviceAccountName ?? spec.serviceAccount;
  return { ...template, spec: { ...spec, serviceAccountName: account, serviceAccount: account } };
}

function withDeploymentDefaults(spec: DeploymentSpec): DeploymentSpec {
  const { type = 'RollingUpdate', rollingUpdate } = spec.strategy ?? {};
  const strategy = {
    type,
    rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%', ...rollingUpdate },
  };
  return { progressDeadlineSeconds: 600, ...spec, strategy };
}

function withStatefulSetDefaults(spec: StatefulSetSpec): StatefulSetSpec {
  const { type = 'RollingUpdate', rollingUpdate } = spec.updateStrategy ?? {};
  return {
    podManagementPolicy: 'OrderedReady',
    ...spec,
    updateStrategy: { type, rollingUpdate: { partition: 0, maxUnavailable: 1, ...rollingUpdate } },
    persistentVolumeClaimRetentionPolicy: {
      whenDeleted: 'Retain',
      whenScaled: 'Retain',
      ...spec.persistentVolumeClaimRetentionPolicy,
    },
    volumeClaimTemplates: spec.volumeClaimTemplates?.map((claim) => ({
      metadata: claim.metadata,
      spec: { volumeMode: 'Filesystem', ...claim.spec },
    })),
  };
}
