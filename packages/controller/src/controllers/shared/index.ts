export { isMigrating } from '@yurt-toolkit/cluster';
export { type WantedCondition, withConditions } from './conditions.js';
export {
  byController,
  controllerKey,
  controllerOf,
  fieldManager,
  isStillThere,
  ownerReferenceTo,
  referencesWith,
} from './ownership.js';
export {
  describeFinding,
  readResource,
  targetOn,
  wasReadBackEmpty,
  withoutBookkeeping,
} from './resource.js';
export { pruned, writeStatus } from './status.js';
