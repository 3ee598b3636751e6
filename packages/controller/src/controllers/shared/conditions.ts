import type { LiveObject } from '@yurt-toolkit/core/live';
import { listAt, textAt } from '@yurt-toolkit/core/model';

export interface WantedCondition {
  readonly type: string;
  readonly status: 'True' | 'False';
  readonly reason?: string | undefined;
  readonly message?: string | undefined;
}

/** Kubernetes' own limit. */
const longestMessage = 32_768;

/**
 * The object's conditions with these set, and no other of the `removed` types. Each keeps its
 * place, and its time until its status changes, so that an unchanged state gives an equal list.
 */
export function withConditions(
  live: LiveObject,
  wanted: readonly WantedCondition[],
  removed: readonly string[] = [],
): unknown[] {
  const byType = new Map(
    listAt(live, ['status', 'conditions']).map((old) => [textAt(old, ['type']), old]),
  );
  for (const type of removed) {
    if (!wanted.some((condition) => condition.type === type)) byType.delete(type);
  }
  const now = new Date().toISOString().replace(/\.\d+Z$/, 'Z');
  for (const { type, status, reason, message } of wanted) {
    const old = byType.get(type);
    const since = textAt(old, ['status']) === status && textAt(old, ['lastTransitionTime']);
    byType.set(type, {
      type,
      status,
      reason,
      message: message?.slice(0, longestMessage),
      lastTransitionTime: typeof since === 'string' ? since : now,
    });
  }
  return [...byType.values()];
}
