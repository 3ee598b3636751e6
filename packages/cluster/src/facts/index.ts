export { liveEntry, readFacts } from './facts.js';
export { LiveObjects } from './live-objects.js';
