/** OpenYurt's labels and annotations that tie nodes, pools and gateways together. */
export const nodeLabel = 'apps.openyurt.io/nodepool';
export const desiredPoolLabel = 'apps.openyurt.io/desired-nodepool';
export const poolTypeLabel = 'nodepool.openyurt.io/type';
/** What 1.3 calls the type label. */
export const oldPoolTypeLabel = 'openyurt.io/node-pool-type';
/** A label on nodes, and on a pool the annotation that stands for `spec.hostNetwork`. */
export const hostNetworkKey = 'nodepool.openyurt.io/hostnetwork';
export const gatewayLabel = 'raven.openyurt.io/gateway';
export const poolSelectorAnnotation = 'service.openyurt.io/nodepool-labelselector';

/** Finds an API group of ours in a text: one of OpenYurt's, or that of RolloutPlans. */
export const ourGroup = /openyurt\.io|rollouts\.yurt-toolkit/;
