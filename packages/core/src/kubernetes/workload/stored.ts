import {
  type DeploymentSpec,
  kubernetesShape,
  type PodTemplateSpec,
  type Shape,
  type StatefulSetSpec,
} from '@yurt-toolkit/schemas';
import { withUnknownFields } from '../../schema/index.js';
import { withClaimDefaults, withPodDefaults } from '../defaults.js';
import { goValue } from '../patch/go-encoding.js';
import { serviceAccountField } from '../pod/context.js';

/** A value as a server would store it. Fields that we do not know count: a newer one keeps them. */
export function asStored(value: unknown, shape: Shape): unknown {
  return withUnknownFields(goValue(value, shape), value, shape);
}

/** With the defaults that a server fills in, but for `replicas`, which an autoscaler may own. */
export function storedSpec({ kind, spec }: { kind?: string; spec?: unknown }): unknown {
  // It is the server's own, a render, or a merge of the two.
  const typed = spec as DeploymentSpec & StatefulSetSpec;
  const common = { revisionHistoryLimit: 10, ...typed, template: storedPods(typed.template) };
  return kind === 'StatefulSet'
    ? asStored(withStatefulSetDefaults(common), kubernetesShape('StatefulSetSpec'))
    : asStored(withDeploymentDefaults(common), kubernetesShape('DeploymentSpec'));
}

function storedPods(template: PodTemplateSpec = {}): PodTemplateSpec {
  const spec = withPodDefaults(template.spec ?? {});
  const account = spec[serviceAccountField(spec)];
  return { ...template, spec: { ...spec, serviceAccountName: account, serviceAccount: account } };
}

function withDeploymentDefaults(spec: DeploymentSpec): DeploymentSpec {
  const { type = 'RollingUpdate', rollingUpdate } = spec.strategy ?? {};
  const defaults = type === 'RollingUpdate' ? { maxSurge: '25%', maxUnavailable: '25%' } : {};
  const strategy = { type, rollingUpdate: { ...defaults, ...rollingUpdate } };
  return { progressDeadlineSeconds: 600, ...spec, strategy };
}

function withStatefulSetDefaults(spec: StatefulSetSpec): StatefulSetSpec {
  const { type = 'RollingUpdate', rollingUpdate } = spec.updateStrategy ?? {};
  const defaults = type === 'RollingUpdate' ? { partition: 0, maxUnavailable: 1 } : {};
  return {
    podManagementPolicy: 'OrderedReady',
    ...spec,
    updateStrategy: { type, rollingUpdate: { ...defaults, ...rollingUpdate } },
    persistentVolumeClaimRetentionPolicy: {
      whenDeleted: 'Retain',
      whenScaled: 'Retain',
      ...spec.persistentVolumeClaimRetentionPolicy,
    },
    volumeClaimTemplates: spec.volumeClaimTemplates?.map((claim) => ({
      metadata: claim.metadata,
      spec: withClaimDefaults(claim.spec),
    })),
  };
}
