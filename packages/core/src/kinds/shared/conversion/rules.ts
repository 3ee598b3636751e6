import type { Resource } from '@yurt-toolkit/schemas';
import { hostNetworkKey, migrateCommand } from '../../../model/index.js';
import type { RuleContext } from '../rule.js';
import { type Loss, upstreamLosses } from './upstream-losses.js';

export function checkConversionLosses(
  resource: Resource,
  { target, report }: Pick<RuleContext, 'target' | 'report'>,
): void {
  for (const loss of upstreamLosses(resource, target)) {
    if (isRefusedAnyway(loss)) continue;
    const cause = `OpenYurt ${target.openyurt} stores this ${resource.kind} in another version, and its conversion silently drops ${loss.lost}.`;
    const message = `${cause} ${wayOut(resource, loss, target.openyurt)}`;
    report({ rule: 'lost-in-conversion', path: loss.path, message });
  }
}

/** A set's lost selector, and a pool with no expression, are errors with rules of their own. */
function isRefusedAnyway({ path }: Loss): boolean {
  return path[1] === 'selector' || (path[1] === 'topology' && path.length === 4);
}

function wayOut(resource: Resource, { path }: Loss, release: string): string {
  if (resource.kind !== 'NodePool') {
    return `Write the set as v1beta1, with workloadTweaks: ${migrateCommand(release)} does that.`;
  }
  if (path[1] === 'labels') return 'Write the pool as v1alpha1.';
  return `Write the pool as v1beta2, or annotate it ${hostNetworkKey}: "true".`;
}
