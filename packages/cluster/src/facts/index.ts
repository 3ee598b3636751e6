export { type Facts, liveEntry, readFacts, readPlans, readWorkloadResources } from './facts.js';
export { LiveObjects } from './live-objects.js';
export { readRunning } from './running.js';
export { type NamespaceFacts, readNamespaces } from './namespaces.js';
