export { contentOf } from './content.js';
export { type Plan, planApply } from './plan.js';
export { predictSteps, runSteps } from './run.js';
export { displayName, type Remark, type Step } from './step.js';
export type { StepResult } from './write.js';
