export { buildOverlays, isWorthBuilding, type Outcome } from './build.js';
export { briefly } from './failure.js';
export { diagnoseOutcome, mergeFindings } from './judge.js';
export { type Overlay, Repository, type Role } from './repository.js';
export { topAbove } from './walk.js';
export { kustomizedAmong } from './kustomized.js';
