import { requiredAffinityPath } from '../../../kubernetes/index.js';
import { nodeLabel } from '../../../model/index.js';

/** The labels and annotations that OpenYurt's controllers put on workloads and their pods. */
export const wellKnownKeys = {
  poolLabel: 'apps.openyurt.io/pool-name',
  revisionLabel: 'apps.openyurt.io/controller-revision-hash',
  setLabel: 'apps.openyurt.io/ref-yurtappset',
  poolAnnotation: 'apps.openyurt.io/ref-nodepool',
  patchAnnotation: 'apps.openyurt.io/patch',
  /** On a node: the pool that it is in. */
  nodeLabel,
} as const;

// Paths in a workload.

export const replicasPath = ['spec', 'replicas'] as const;
export const podLabelsPath = ['spec', 'template', 'metadata', 'labels'] as const;
export const podSpecPath = ['spec', 'template', 'spec'] as const;
export const containersPath = [...podSpecPath, 'containers'] as const;
export const nodeSelectorPath = [...podSpecPath, 'nodeSelector', nodeLabel] as const;
export const nodeTermsPath = [
  ...podSpecPath,
  ...requiredAffinityPath,
  'nodeSelectorTerms',
] as const;

// Paths in a set or a daemon.

export const selectorPath = ['spec', 'nodepoolSelector'] as const;
export const topologyPath = ['spec', 'topology', 'pools'] as const;
export const tweaksPath = ['spec', 'workload', 'workloadTweaks'] as const;
