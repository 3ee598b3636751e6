export { assess } from './assess.js';
export type { PoolHealth, ResourceHealth, State } from './health.js';
export { parseSubjects, select, type Subject } from './select.js';
export { followSnapshots, readSnapshot, type Selection } from './snapshot.js';
export { pollHealth, rollsOut } from './wait.js';
