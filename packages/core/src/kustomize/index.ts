export { Build } from './build.js';
export { historiesOf } from './history.js';
export { diagnoseInput } from './input.js';
export { type Kustomization, type Patch, within, type Written } from './model.js';
export { listAt, mapAt, textAt } from './values.js';
