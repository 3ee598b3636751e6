export { type CheckedInput, checkInput, validateInput } from './check.js';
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
