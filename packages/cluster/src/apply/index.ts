export { confirmRemoval, withdrawConfirmation } from './confirmation.js';
export { type Plan, planApply } from './plan.js';
export { estimateOf } from './predecessors.js';
export { predictSteps, runSteps } from './run.js';
export { displayName, fieldManager, fullName, type Remark, type Step } from './step.js';
export type { StepResult, WriteSettings } from './write.js';
