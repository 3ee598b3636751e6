export { claimsOf, replacedByUpgrade, withReplacedClaims } from './replacement.js';
export { diffResources } from './resources.js';
export {
  isRemoval,
  type PoolChange,
  poolChanges,
  type PoolDiff,
  type ResourceDiff,
  type Running,
  type Staging,
} from './types.js';
export { type ChangedSettings, readsOnlyAtStart } from './settings.js';
