export { type MigratedFile, migrateSources, type Outcome } from './migrate-sources.js';
export { migratedKindOf } from './migrated-kind.js';
export type { KustomizedOf } from './kustomized.js';
