export { PendingChanges } from './pending.js';
export { reviewOnCluster } from './review.js';
export { reviewKinds } from './unserved.js';
