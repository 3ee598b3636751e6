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
  isMigrating,
  readResource,
  targetOn,
  wasReadBackEmpty,
  withoutBookkeeping,
} from './resource.js';
export { writeStatus } from './status.js';
