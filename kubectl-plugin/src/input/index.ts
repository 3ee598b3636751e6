export { checkInput, validateInput } from './check.js';
export { type InputEnvironment, scopeOf } from './environments.js';
export {
  edgexSupplies,
  type Input,
  openInput,
  type OpenOptions,
  suppliedEntries,
  targetFlags,
} from './open.js';
export { usableResources } from './resources.js';
export { type InputSource, StandardInput } from './source.js';
