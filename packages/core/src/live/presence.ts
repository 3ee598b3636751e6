import { listAt, numberAt, textAt } from '../model/index.js';

/** Whether a pool can be reached. Only its nodes tell: the pods of a silent site still read as Ready. */
export interface Presence {
  /** It has no ready node, or no node at all. */
  readonly isOffline: boolean;
  /** Since when one of its nodes has been ready, in milliseconds. It is 0 if that is not known. */
  readonly onlineSince: number;
}

/** The Ready condition of a Node. */
export function readinessOfNode(node: unknown): { isReady: boolean; since: string | undefined } {
  const conditions = listAt(node, ['status', 'conditions']);
  const ready = conditions.find((condition) => textAt(condition, ['type']) === 'Ready');
  return {
    isReady: textAt(ready, ['status']) === 'True',
    since: textAt(ready, ['lastTransitionTime']),
  };
}

export function presenceOf(nodes: readonly unknown[]): Presence {
  let onlineSince = Infinity;
  for (const { isReady, since = '' } of nodes.map(readinessOfNode)) {
    if (isReady) onlineSince = Math.min(onlineSince, Date.parse(since) || 0);
  }
  const isOffline = onlineSince === Infinity;
  return { isOffline, onlineSince: isOffline ? 0 : onlineSince };
}

/** The same by a NodePool's own count of its nodes. One that has no count yet is not offline. */
export function isPoolOffline(nodePool: unknown): boolean {
  return numberAt(nodePool, ['status', 'readyNodeNum']) === 0;
}
