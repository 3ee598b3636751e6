import {
  type DeploymentSpec,
  kubernetesShape,
  type PodTemplateSpec,
  type Shape,
  type StatefulSetSpec,
} from '@yurt-toolkit/schemas';
import { wellKnownKeys, type Workload } from '../kinds/index.js';
import { goValue, withPodDefaults, withValue } from '../kubernetes/index.js';
import { deepEqual, valueAt } from '../model/index.js';
import { withUnknownFields } from '../schema/index.js';
import type { LiveObject } from './object.js';

/** What writing one workload over another does. It is the first of these that applies. */
export type WorkloadChange = 'restart' | 'scale' | 'update' | 'none';

/** A render, or what the server has stored. */
type AnyWorkload = Workload | LiveObject;

const revisionPath = ['metadata', 'labels', wellKnownKeys.revisionLabel];
export const podRevisionPath = ['spec', 'template', ...revisionPath];

/**
 * The one place that decides a restart. It compares what the server would store, so a default
 * that is spelled out changes nothing, and neither does a new revision label.
 */
export function changeOf(from: AnyWorkload, to: AnyWorkload): WorkloadChange {
  if (deepEqual(from, to)) return 'none';
  const [old, next] = [from, to].map(withoutRevision) as [AnyWorkload, AnyWorkload];
  const [oldSpec, nextSpec] = [storedSpec(old), storedSpec(next)];
  const differs = (field: string): boolean =>
    !deepEqual(valueAt(oldSpec, [field]), valueAt(nextSpec, [field]));
  if (from.kind !== to.kind || differs('template')) return 'restart';
  if (differs('replicas')) return 'scale';
  return deepEqual([oldSpec, tagsOf(old)], [nextSpec, tagsOf(next)]) ? 'none' : 'update';
}

export function sameSpec(left: LiveObject, right: LiveObject): boolean {
  return deepEqual(storedSpec(left), storedSpec(right));
}

export function sameMetadata(left: LiveObject, right: LiveObject): boolean {
  const ownersOf = ({ metadata }: LiveObject): unknown =>
    Object.fromEntries((metadata.ownerReferences ?? []).map((owner) => [owner.uid, owner]));
  return deepEqual([tagsOf(left), ownersOf(left)], [tagsOf(right), ownersOf(right)]);
}

function withoutRevision(workload: AnyWorkload): AnyWorkload {
  return withValue(withValue(workload, revisionPath, ''), podRevisionPath, '');
}

function tagsOf({ metadata }: AnyWorkload): unknown {
  return [metadata?.labels ?? {}, metadata?.annotations ?? {}];
}

/** A value as a server would store it. Fields that we do not know count: a newer one keeps them. */
export function asStored(value: unknown, shape: Shape): unknown {
  return withUnknownFields(goValue(value, shape), value, shape);
}

/** With the defaults that a server fills in, but for `replicas`, which an autoscaler may own. */
export function storedSpec({ kind, spec }: AnyWorkload): unknown {
  // It is the server's own, a render, or a merge of the two.
  const typed = spec as DeploymentSpec & StatefulSetSpec;
  const common = { revisionHistoryLimit: 10, ...typed, template: storedPods(typed.template) };
  return kind === 'StatefulSet'
    ? asStored(withStatefulSetDefaults(common), kubernetesShape('StatefulSetSpec'))
    : asStored(withDeploymentDefaults(common), kubernetesShape('DeploymentSpec'));
}

function storedPods(template: PodTemplateSpec = {}): PodTemplateSpec {
  const spec = withPodDefaults(template.spec ?? {});
  const account = spec.serviceAccountName ?? spec.serviceAccount;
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
      spec: { volumeMode: 'Filesystem', ...claim.spec },
    })),
  };
}
