export { builtIn } from './api/built-in.js';
export { certificatesIn } from './api/ca-bundle.js';
export {
  type ClientOptions,
  type ClusterClient,
  connect,
  type WriteOptions,
} from './api/client.js';
export { lastAppliedKey, without } from './api/content.js';
export { crdNameOf, schemaOf, servedBy, servedVersions, storageVersion } from './api/crd-spec.js';
export { waitUntilServed } from './api/crds.js';
export {
  type ApiResource,
  groupOf,
  type Manifest,
  type ObjectKey,
  versionGuard,
} from './api/objects.js';
export { takeOverFields } from './api/ownership.js';
export { backoff, pause } from './connection/backoff.js';
export { ApiError, ClusterError, hasProblem, isGeneral } from './errors/errors.js';
export { oneLine } from './errors/wording.js';
export { backupNamedBy, isMigrating, isOurs, managedByLabel } from './install/crd.js';
export { describeMissingPool, findMissingPools, type MissingPool } from './nodes/missing-pools.js';
export {
  type DetectedRuntime,
  type DetectedRuntimes,
  detectKubernetes,
  detectRuntimes,
} from './target/detect.js';
export {
  claimAnnotations,
  claimsOf,
  holderOf,
  isAbandoned,
  isOwnLease,
  leaseName,
  listLeases,
  mayRun,
  upstreamLeaseNames,
} from './target/leases.js';
export {
  isScaledDown,
  managersAmong,
  managerSearches,
  runsKind,
  type UpstreamManager,
} from './target/manager.js';
export { type Selection, selectControllers } from './target/selection.js';
export { servedDefinitions } from './target/served.js';
