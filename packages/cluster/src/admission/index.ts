export { PendingChanges } from './pending.js';
export { reviewOnCluster } from './review.js';
