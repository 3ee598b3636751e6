export { type MigratedFile, migrateSources } from './migrate-sources.js';
export type { Outcome } from './report.js';
export { migratedKindOf } from './migrated-kind.js';
export type { KustomizedOf } from './kustomized.js';
