import type { Rollout, StageStanding } from './types.js';

/** The way that a change takes, before it has begun. */
export interface Outline {
  readonly stages: readonly OutlinedStage[];
  /** If every pool were ready at once, and every approval given at once. */
  readonly leastSeconds: number;
}

export interface OutlinedStage {
  readonly name: string;
  /** Those that the change concerns. With none, the stage passes at once. */
  readonly pools: readonly string[];
  readonly maxConcurrent: number;
  readonly soakSeconds: number;
  readonly needsApproval: boolean;
}

/** `concerns` chooses the pools that change. */
export function outlineOf(
  { stages }: Rollout,
  concerns: (pool: string) => boolean = () => true,
): Outline {
  const outlined = stages.map((stage) => outlineStage(stage, concerns));
  const soaks = outlined.map(({ pools, soakSeconds }) => (pools.length > 0 ? soakSeconds : 0));
  return { stages: outlined, leastSeconds: soaks.reduce((sum, soak) => sum + soak, 0) };
}

function outlineStage(stage: StageStanding, concerns: (pool: string) => boolean): OutlinedStage {
  const { name, maxConcurrent, soak, needsApproval } = stage;
  const pools = stage.pools.map(({ pool }) => pool.name).filter(concerns);
  return { name, pools: pools.sort(), maxConcurrent, soakSeconds: soak / 1000, needsApproval };
}
