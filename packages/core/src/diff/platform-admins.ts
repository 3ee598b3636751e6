import { hasTrait, type Resource, type Target } from '@yurt-toolkit/schemas';
import {
  type ComponentSet,
  componentSets,
  identityOf,
  type PlatformAdmin,
  poolsOfAdmin,
  render,
  type Scope,
  type ScopeEntry,
} from '../kinds/index.js';
import { diffPools, type PoolDiff } from './pools.js';
import type { ResourceDiff } from './resources.js';

const leftRunning = 'OpenYurt leaves EdgeX running in a pool that is taken out.';

/**
 * The pools of each YurtAppSet that a PlatformAdmin in either scope makes, by the set's identity.
 * One that cannot be rendered stands for itself.
 */
export function diffPlatformAdmins(before: Scope, after: Scope): Map<string, ResourceDiff> {
  const diffs = new Map<string, ResourceDiff>();
  const [old, next] = [new Map<string, ComponentSet>(), new Map<string, ComponentSet>()];
  const targets = new Map<string, Target>();
  const entries = [...before.all('PlatformAdmin'), ...after.all('PlatformAdmin')];
  for (const entry of new Map(entries.map((each) => [identify(each.resource), each])).values()) {
    const { name = '', namespace } = entry.resource.metadata;
    const [from, to] = [before, after].map((scope) => scope.find('PlatformAdmin', name, namespace));
    const [oldSets, newSets] = [setsOf(from, before), setsOf(to, after)];
    if (oldSets === undefined || newSets === undefined) {
      const pools = newSets ? unrendered(from, to, from, before) : unrendered(from, to, to, after);
      diffs.set(identify(entry.resource), { resource: entry.resource, pools });
      continue;
    }
    for (const set of oldSets) old.set(identify(set), set);
    for (const set of newSets) next.set(identify(set), set);
    for (const set of [...oldSets, ...newSets]) targets.set(identify(set), entry.target);
  }

  for (const [identity, target] of targets) {
    const [from, to] = [old.get(identity), next.get(identity)];
    const resource = to ?? from;
    const keepsPools = from && to && hasTrait(target, 'platformAdminKeepsRemovedPools');
    const pools = diffPools(
      from && { resource: from, scope: before },
      to && { resource: to, scope: after },
      target,
    ).map((diff): PoolDiff => {
      const stays = keepsPools && diff.change === 'delete';
      return stays ? { ...diff, after: diff.before, change: 'none', note: leftRunning } : diff;
    });
    if (resource) diffs.set(identity, { resource, pools });
  }
  return diffs;
}

type Entry = ScopeEntry<PlatformAdmin> | undefined;

function setsOf(entry: Entry, scope: Scope): ComponentSet[] | undefined {
  return entry ? componentSets(entry.resource, scope, entry.target) : [];
}

/** Without the catalogue that the controller may have, only the lists of pools can be compared. */
function unrendered(from: Entry, to: Entry, faulty: Entry, scope: Scope): PoolDiff[] {
  const [problem] = faulty ? render(faulty.resource, scope, faulty.target).problems : [];
  const note = `Its workloads were not compared. ${problem?.message ?? ''}`;
  const isHeld = faulty === to && problem?.rule !== 'edgex-catalogue-needed';
  const [old = [], next = []] = [from, to].map((entry) => entry && poolsOfAdmin(entry.resource));
  return [...new Set([...next, ...old])].map((pool) => {
    if (isHeld || (old.includes(pool) && next.includes(pool)))
      return { pool, change: 'none', note };
    return { pool, change: next.includes(pool) ? 'create' : 'delete', note };
  });
}

function identify({ kind, metadata: { name = '', namespace } }: Resource): string {
  return identityOf(kind, name, namespace);
}
