import { removalHeld } from '@yurt-toolkit/core/live';
import { count, quoteSome } from '@yurt-toolkit/core/model';
import type { WantedCondition } from './conditions.js';

export interface Obstacle {
  readonly reason: string;
  readonly message: string;
}

export interface Health {
  /** What time alone will not cure, the gravest first. */
  readonly obstacles: readonly Obstacle[];
  /** What is only a matter of time, if anything is. */
  readonly waitingFor: string | undefined;
  /** The reason for that wait, if it is not `Progressing`. */
  readonly waitReason?: string | undefined;
  /** What to say once nothing is left to do. */
  readonly done: string;
}

/** Enough for the causes, without the long confirmation that may follow them. */
const longestSummary = 512;

/**
 * The conditions by which kstatus, and so Flux, judges a resource, of which exactly one is True.
 * `RemovalHeld` comes with them while a removal is.
 */
export function kstatusConditions(health: Health): WantedCondition[] {
  const { obstacles, waitingFor, waitReason = 'Progressing', done } = health;
  const [gravest] = obstacles;
  if (gravest) {
    const message = obstacles.map((obstacle) => obstacle.message).join(' ');
    const stalled = conditionsWith('Stalled', gravest.reason, message);
    const isHeld = gravest.reason === removalHeld;
    return isHeld ? [...stalled, { type: removalHeld, status: 'True', ...gravest }] : stalled;
  }
  return waitingFor === undefined
    ? conditionsWith('Ready', 'AllPoolsReady', done)
    : conditionsWith('Reconciling', waitReason, waitingFor);
}

export function describePools(pools: readonly string[]): string {
  return `${count(pools.length, 'pool')}: ${quoteSome(pools.toSorted())}`;
}

function conditionsWith(present: string, reason: string, message: string): WantedCondition[] {
  const summary =
    message.length > longestSummary ? `${message.slice(0, longestSummary)}…` : message;
  return ['Ready', 'Reconciling', 'Stalled'].map((type) => {
    if (type === present) return { type, status: 'True', reason, message };
    return { type, status: 'False', reason, message: type === 'Ready' ? summary : undefined };
  });
}
