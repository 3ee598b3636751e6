export { isMigrating } from '@yurt-toolkit/cluster';
export { type WantedCondition, withConditions } from './conditions.js';
export {
  Blocked,
  describeFinding,
  describeFindings,
  isRefusable,
  Obstructed,
  warn,
} from './faults.js';
export { describePools, kstatusConditions, type Obstacle } from './kstatus.js';
export { byController, controllerKey, isStillThere } from './ownership.js';
export {
  readResource,
  targetOn,
  validatesFields,
  wasReadBackEmpty,
  withoutBookkeeping,
} from './resource.js';
export { pruned, writeStatus } from './status.js';
