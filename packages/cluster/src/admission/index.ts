export { PendingChanges } from './pending.js';
export { lastingFailures } from './rehearsal.js';
export { reviewOnCluster } from './review.js';
