export { builtIn } from './api/built-in.js';
export { type ClientOptions, type ClusterClient, connect } from './api/client.js';
export { lastAppliedKey } from './api/content.js';
export { servedBy, waitUntilServed } from './api/crds.js';
export type { ListOptions } from './api/list.js';
export {
  type ApiResource,
  type FieldSet,
  groupOf,
  type LiveMetadata,
  type LiveObject,
  type ManagedFieldsEntry,
  type ObjectKey,
  type OwnerReference,
} from './api/objects.js';
export { takeOverFields, unite } from './api/ownership.js';
export { type Condition, conditionsOf, listAt, numberAt, textAt } from './api/read.js';
export type { WatchEvent, WatchOptions } from './api/watch.js';
export { backoff, pause } from './connection/backoff.js';
export { ApiError, ClusterError, hasProblem, ifReadable, isGeneral } from './errors/errors.js';
export { oneLine } from './errors/wording.js';
export { detectKubernetes, detectRuntime, leaseName, listOwnCrds } from './target/detect.js';
export { findUpstreamLeases, isHeld } from './target/leases.js';
export { findManager, type UpstreamManager } from './target/manager.js';
export { type Selection, selectControllers } from './target/selection.js';
export { likeliestRelease, servedDefinitions } from './target/served.js';
export { backupNamedBy, isMigrating, managedByLabel } from './install/crd.js';
