export {
  type Facts,
  liveEntries,
  liveEntry,
  readFacts,
  readResources,
  shapingKinds,
} from './facts.js';
export { LiveObjects } from './live-objects.js';
export { readRunning } from './running.js';
export { readNamespaces } from './namespaces.js';
