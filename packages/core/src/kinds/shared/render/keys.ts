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

/** What stands for the pool's name in the value of a patch. */
export const placeholders = { tweak: '{{nodepool-name}}', overrider: '{{nodepool}}' } as const;
