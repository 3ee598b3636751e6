export { assess } from './assess.js';
export { Evidence } from './evidence.js';
export type { PoolHealth, ResourceHealth, State } from './health.js';
export { parseSubjects, select, type Subject } from './select.js';
export { followSnapshots, readSnapshot, type Selection } from './snapshot.js';
export { type Awaited, pollHealth, rollsOut } from './wait.js';
