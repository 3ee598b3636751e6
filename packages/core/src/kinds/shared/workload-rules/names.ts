import { isDnsSubdomain, isLabelValue, longestLabel } from '../../../kubernetes/index.js';
import { quote, quoteSome } from '../../../model/index.js';
import { suffixLength, workloadPrefix } from '../render/names.js';
import type { Pool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { WorkloadResource } from '../render/resource.js';
import { hasShortRevisions, longestRevisionOwner, revisionOf } from '../render/revision.js';
import { type Context, relatedTo } from '../rule.js';

const namePath = ['metadata', 'name'];
const fitsByChance = 'The present hash is short enough, but the next edit changes it.';

export function checkOwnerName(resource: WorkloadResource, { report, target }: Context): void {
  const { kind, metadata } = resource;
  const { name = '' } = metadata;
  if (name.length <= longestRevisionOwner || !isDnsSubdomain(name)) return;
  if (name.length <= longestLabel && hasShortRevisions(resource, target)) return;
  const message = `The name of a ${kind} goes into a label with a hash of up to 11 characters after it, so it can have ${longestRevisionOwner} characters, not ${name.length}. Shorten it.`;
  const finding = { rule: 'generated-name-invalid', path: namePath, message } as const;
  if (revisionOf(resource, 0, target).name.length > longestLabel) report(finding);
  else report({ ...finding, severity: 'warning', message: `${message} ${fitsByChance}` });
}

/** A StatefulSet's name is its pods' host name, and goes into their revision label as well. */
export function checkGeneratedNames(
  { resource, template, pools }: RenderPlan,
  { report }: Context,
): void {
  const rule = 'generated-name-invalid';
  for (const { name, path, entry } of pools) {
    if (isLabelValue(name) || !isDnsSubdomain(name)) continue;
    const message = `The name of the pool ${quote(name)} goes into labels, which take 63 characters. Use a pool with a shorter name.`;
    report({ rule, path, message, related: relatedTo(entry, 'The NodePool.') });
  }
  const { name: owner = '' } = resource.metadata;
  if (template.kind !== 'StatefulSet' || !isDnsSubdomain(owner)) return;
  if (owner.length > longestRevisionOwner) return;

  const dotted = pools.filter(({ name }) => name.includes('.'));
  const ownName = { name: owner, path: namePath, entry: undefined };
  for (const { name, path, entry } of owner.includes('.') ? [ownName] : dotted) {
    const message = `${quote(name)} goes into the name of a StatefulSet, which cannot have dots. Use a name with dashes.`;
    report({ rule, path, message, related: relatedTo(entry, 'The NodePool.') });
  }

  const excess = ({ name }: Pick<Pool, 'name'>): number =>
    workloadPrefix(owner, name).length + suffixLength - longestRevisionOwner;
  const candidates: readonly Pick<Pool, 'name' | 'entry'>[] =
    pools.length > 0 ? pools : [{ name: 'a' }];
  const tooLong = candidates.filter((pool) => excess(pool) > 0);
  if (tooLong.length === 0) return;
  const most = tooLong.reduce((longest, pool) => Math.max(longest, excess(pool)), 0);
  const where = pools.length > 0 ? quoteSome(tooLong.map(({ name }) => name)) : 'any pool';
  const room = longestRevisionOwner - suffixLength - 2;
  const message = `A StatefulSet cannot create pods if the names of its ${resource.kind} and its pool have more than ${room} characters together, as they do for ${where}. Shorten them by at least ${most}.`;
  const longest = tooLong.find((pool) => excess(pool) === most);
  report({ rule, path: namePath, message, related: relatedTo(longest?.entry, 'The NodePool.') });
}
