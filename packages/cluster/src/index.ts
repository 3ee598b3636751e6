export { builtIn } from './api/built-in.js';
export { type ClientOptions, type ClusterClient, connect } from './api/client.js';
export { lastAppliedKey, without } from './api/content.js';
export { schemaOf, servedBy, servedVersions, storageVersion } from './api/crd-spec.js';
export { waitUntilServed } from './api/crds.js';
export {
  type ApiResource,
  type FieldSet,
  groupOf,
  type LiveObject,
  type ManagedFieldsEntry,
  type ObjectKey,
  type OwnerReference,
  versionGuard,
} from './api/objects.js';
export { takeOverFields, unite } from './api/ownership.js';
export { conditionsOf, hasCondition, listAt, numberAt, textAt } from './api/read.js';
export { backoff, pause } from './connection/backoff.js';
export { ApiError, ClusterError, hasProblem, isGeneral } from './errors/errors.js';
export { oneLine } from './errors/wording.js';
export { backupNamedBy, isMigrating, managedByLabel } from './install/crd.js';
export { describeMissingPool, findMissingPools, type MissingPool } from './nodes/missing-pools.js';
export { detectKubernetes, detectRuntime, leaseName } from './target/detect.js';
export { findUpstreamLeases, isHeld } from './target/leases.js';
export { type Selection, selectControllers } from './target/selection.js';
export { servedDefinitions } from './target/served.js';
