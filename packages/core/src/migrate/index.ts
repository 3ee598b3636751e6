export { type MigratedFile, migrateSources, type Outcome } from './migrate-sources.js';
export { successorOf } from './successor.js';
export type { KustomizedOf } from './kustomized.js';
