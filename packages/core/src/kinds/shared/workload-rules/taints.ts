import { formatTaint, keepsOut, type Workload } from '../../../kubernetes/index.js';
import { quote, quoteSome } from '../../../model/index.js';
import { overriderOf } from '../../app-overrider/render.js';
import type { Pool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import { isBetaSet } from '../render/resource.js';
import { type Context, relatedTo } from '../rule.js';
import type { PoolGroup } from './pool-groups.js';

/** Reports each taint that keeps pods out of pools once, where the first of them is chosen. */
export function checkTaints(
  plan: RenderPlan,
  built: readonly { readonly group: PoolGroup; readonly workload: Workload }[],
  { scope, report }: Context,
): void {
  const { resource } = plan;
  const blocked = new Map<string, { pool: Pool; index: number; names: string[] }>();
  for (const { group, workload } of built) {
    if (resource.kind === 'YurtAppDaemon' || workload.spec?.replicas === 0) continue;
    const tolerations = workload.spec?.template?.spec?.tolerations ?? [];
    for (const pool of group.pools) {
      for (const [index, taint] of pool.taints.entries()) {
        if (!keepsOut(taint, tolerations)) continue;
        const entry = blocked.get(formatTaint(taint)) ?? { pool, index, names: [] };
        entry.names.push(pool.name);
        blocked.set(formatTaint(taint), entry);
      }
    }
  }
  if (blocked.size === 0) return;
  // An overrider's patches may add the tolerations.
  if (overriderOf(plan, scope)?.resource.entries.some(({ patches }) => patches)) return;
  const holder = isBetaSet(resource) ? 'a tweak' : 'the pool';
  for (const [taint, { pool, index, names }] of blocked) {
    report({
      rule: 'untolerated-pool-taint',
      path: pool.path,
      message: `The nodes of ${quoteSome(names)} have the taint ${quote(taint)}, which the pods do not tolerate, so they stay Pending. Add a toleration to the template or to ${holder}.`,
      related: relatedTo(pool.entry, 'The taint.', ['spec', 'taints', index]),
    });
  }
}
