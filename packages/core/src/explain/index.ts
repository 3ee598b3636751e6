export { describeField, type FieldDescription } from './describe.js';
export { type Explanation, explainField, type ExplainOptions } from './explain.js';
