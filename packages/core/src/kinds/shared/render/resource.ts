import {
  type DeploymentSpec,
  hasTrait,
  isWorkloadKind,
  type ObjectMeta,
  type Resource,
  type ResourceOfKind,
  type StatefulSetSpec,
  type Target,
  type TopologyPool,
  type UnitedDeploymentV1alpha1,
  type workloadKinds,
  type YurtAppSetV1alpha1,
  type YurtAppSetV1beta1,
} from '@yurt-toolkit/schemas';
import type { Finding, Path } from '../../../model/index.js';

/** A resource that makes one workload for each pool. */
export type WorkloadResource = ResourceOfKind<(typeof workloadKinds)[number]>;

/** A resource that lists its pools under `spec.topology`. */
export type TopologySet = YurtAppSetV1alpha1 | UnitedDeploymentV1alpha1;

export interface Template {
  readonly kind: 'Deployment' | 'StatefulSet';
  /** Where it is in its resource. */
  readonly path: Path;
  readonly metadata?: ObjectMeta | undefined;
  readonly spec: DeploymentSpec & StatefulSetSpec;
}

export function isRenderable(resource: Resource): resource is WorkloadResource {
  return isWorkloadKind(resource.kind);
}

/** Whether `render` makes anything of it: workloads, or a PlatformAdmin's objects. */
export function ownsObjects(
  resource: Resource,
): resource is WorkloadResource | ResourceOfKind<'PlatformAdmin'> {
  return isRenderable(resource) || resource.kind === 'PlatformAdmin';
}

export function isBetaSet(resource: WorkloadResource): resource is YurtAppSetV1beta1 {
  return resource.apiVersion === 'apps.openyurt.io/v1beta1';
}

export function isTopologySet(resource: WorkloadResource): resource is TopologySet {
  return !isBetaSet(resource) && resource.kind !== 'YurtAppDaemon';
}

/** None for a resource that chooses NodePools. */
export function topologyPoolsOf(resource: WorkloadResource): readonly TopologyPool[] {
  return (isTopologySet(resource) ? resource.spec?.topology?.pools : undefined) ?? [];
}

/** The resource's one template, or the finding that it has none or two. */
export function templateOf(resource: WorkloadResource): Template | Finding {
  const [holder, path] = isBetaSet(resource)
    ? [resource.spec?.workload.workloadTemplate, ['spec', 'workload', 'workloadTemplate']]
    : [resource.spec?.workloadTemplate, ['spec', 'workloadTemplate']];
  const { deploymentTemplate, statefulSetTemplate } = holder ?? {};
  if (deploymentTemplate !== undefined && statefulSetTemplate !== undefined) {
    const keys = Object.keys(holder ?? {});
    const message = `A ${resource.kind} takes either "deploymentTemplate" or "statefulSetTemplate". Move one of them to a ${resource.kind} of its own.`;
    return { rule: 'two-workload-templates', path: [...path, ...keys.slice(-1)], message };
  }
  if (deploymentTemplate !== undefined) {
    const { metadata, spec } = deploymentTemplate;
    return { kind: 'Deployment', path: [...path, 'deploymentTemplate'], metadata, spec };
  }
  if (statefulSetTemplate !== undefined) {
    const { metadata, spec } = statefulSetTemplate;
    return { kind: 'StatefulSet', path: [...path, 'statefulSetTemplate'], metadata, spec };
  }
  const message = `This ${resource.kind} has no workload to run. Add "deploymentTemplate" or "statefulSetTemplate" under ${path.join('.')}.`;
  return { rule: 'no-workload-template', path, message };
}

/** Whether the target runs a v1alpha1 set only as what its conversion to v1beta1 keeps. */
export function isConverted(resource: WorkloadResource, target: Target): boolean {
  const isAlphaSet = resource.kind === 'YurtAppSet' && !isBetaSet(resource);
  return isAlphaSet && hasTrait(target, 'convertsAlphaSets');
}

/** Whether the target runs it as a v1beta1 set, as written or converted. */
export function runsAsBeta(resource: WorkloadResource, target: Target): boolean {
  return isBetaSet(resource) || isConverted(resource, target);
}
