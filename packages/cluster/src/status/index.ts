export { assess, assessPool } from './assess.js';
export { Evidence } from './evidence.js';
export type { PoolHealth, ResourceHealth, State, Version } from './health.js';
export { podsInPool, type PoolPod } from './pool-pods.js';
export { kindNamedBy, parseSubjects, select, type Subject } from './select.js';
export { followSnapshots, readSnapshot, type Selection, type Snapshot } from './snapshot.js';
export * from './standing.js';
export { type Awaited, pollHealth, rollsOut } from './wait.js';
