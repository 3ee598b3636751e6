import { isPoolOffline } from '@yurt-toolkit/core/live';
import { numberAt } from '@yurt-toolkit/core/model';

/** Whether a site has fallen silent. One that no node has joined yet was never heard from. */
export function isCutOff(nodePool: unknown): boolean {
  return isPoolOffline(nodePool) && (numberAt(nodePool, ['status', 'unreadyNodeNum']) ?? 0) > 0;
}
