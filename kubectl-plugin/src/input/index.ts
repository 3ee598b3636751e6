export { checkInput, scopeInputsOf, validateInput } from './check.js';
export { edgexSupplies, type Input, openInput, type OpenOptions, suppliedEntries } from './open.js';
export { openRepository } from './project.js';
export { usableResources } from './resources.js';
export { StandardInput } from './source.js';
