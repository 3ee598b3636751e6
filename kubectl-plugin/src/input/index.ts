export { scopeInputsOf, scopesOf, validateInput } from './check.js';
export {
  edgexSupplies,
  type Input,
  openInput,
  type OpenOptions,
  settingsHere,
  suppliedEntries,
} from './open.js';
export { openRepository } from './project.js';
export { checkedResources } from './resources.js';
export { StandardInput } from './source.js';
