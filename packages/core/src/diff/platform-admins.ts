import { hasTrait, type Resource, type Target } from '@yurt-toolkit/schemas';
import {
  type ComponentSet,
  componentSets,
  identify,
  isComponentSet,
  type PlatformAdmin,
  poolsOfAdmin,
  render,
  type Scope,
  type ScopeEntry,
} from '../kinds/index.js';
import {
  componentOf,
  confirmationFor,
  confirmationOf,
  type Hold,
  holdOfComponents,
  reasonToHold,
  spelledOut,
  wordsFor,
} from '../live/index.js';
import { listAt, textAt } from '../model/index.js';
import { diffPools } from './pools.js';
import { isRemoval, type PoolDiff, type ResourceDiff, type Running } from './types.js';

const leftRunning = 'OpenYurt leaves EdgeX running in a pool that is taken out.';

type Entry = ScopeEntry<PlatformAdmin>;

/** One YurtAppSet, which several PlatformAdmins may share. */
interface Component {
  readonly target: Target;
  /** Those that make it or made it, as they were and as they will be. */
  readonly oldAdmins: PlatformAdmin[];
  readonly admins: PlatformAdmin[];
  before?: ComponentSet;
  after?: ComponentSet;
  /** Set if it is only there because its removal has not been carried out. */
  isPending?: boolean;
}

/**
 * The pools of each YurtAppSet that a PlatformAdmin in either scope makes, by the set's identity.
 * One that cannot be rendered stands for itself.
 */
export function diffPlatformAdmins(
  before: Scope,
  after: Scope,
  running?: Running,
): Map<string, ResourceDiff> {
  const diffs = new Map<string, ResourceDiff>();
  const components = new Map<string, Component>();
  const entries = [...before.all('PlatformAdmin'), ...after.all('PlatformAdmin')];
  const stored = before.all('YurtAppSet').filter(({ resource }) => isComponentSet(resource));
  for (const entry of new Map(entries.map((each) => [identify(each.resource), each])).values()) {
    const { name = '', namespace } = entry.resource.metadata;
    const [from, to] = [before, after].map((scope) => scope.find('PlatformAdmin', name, namespace));
    const [oldSets, newSets] = [setsOf(from, before), setsOf(to, after)];
    if (oldSets === undefined || newSets === undefined) {
      const obstacle = newSets ? whyUnrendered(from, before) : whyUnrendered(to, after);
      diffs.set(identify(entry.resource), uncompared(entry, from, to, obstacle));
      continue;
    }
    const note = (set: ComponentSet, facts: Partial<Component>): void => {
      const fresh: Component = { target: entry.target, oldAdmins: [], admins: [] };
      const component = components.get(identify(set)) ?? fresh;
      if (from && !component.oldAdmins.includes(from.resource)) {
        component.oldAdmins.push(from.resource);
      }
      if (to && !component.admins.includes(to.resource)) component.admins.push(to.resource);
      components.set(identify(set), { ...component, ...facts });
    };
    for (const { resource: set } of stored) {
      const isOwn =
        to && running?.isHeld(to.resource) && adminsOf(set, after).includes(to.resource);
      if (isOwn && !components.has(identify(set))) note(set, { before: set, isPending: true });
    }
    for (const set of oldSets) note(set, { before: set, isPending: false });
    for (const set of newSets) note(set, { after: set });
  }

  for (const [identity, component] of components) {
    const { target, oldAdmins, admins, before: from, after: to } = component;
    const resource = to ?? from;
    if (resource === undefined) continue;
    const { pools, hold } = diffPools(
      from && { resource: from, scope: before, target, confirmer: confirmerOf(oldAdmins) },
      to && { resource: to, scope: after, target, confirmer: confirmerOf(admins) },
      running,
    );
    const keepsPools = hasTrait(target, 'platformAdminKeepsRemovedPools');
    const kept = keepsPools ? { pools: pools.map(keptRunning) } : { pools, hold };
    const outcome = to ? kept : departureOf(resource, component, pools, after);
    diffs.set(identity, { resource, target, owners: admins, ...outcome });
  }
  return diffs;
}

/** The PlatformAdmins of a scope that own a stored set. */
export function adminsOf({ metadata }: Resource, scope: Scope): PlatformAdmin[] {
  return listAt(metadata, ['ownerReferences'])
    .filter((owner) => textAt(owner, ['kind']) === 'PlatformAdmin')
    .map((owner) => scope.find('PlatformAdmin', textAt(owner, ['name']) ?? '', metadata.namespace))
    .flatMap((entry) => entry?.resource ?? []);
}

function confirmerOf(admins: readonly PlatformAdmin[]): PlatformAdmin | undefined {
  return admins.find(({ metadata }) => confirmationOf(metadata.annotations));
}

/** A confirmation that is stored already counts as used. */
function spentBy(oldAdmins: readonly PlatformAdmin[]): string | undefined {
  return confirmationOf(confirmerOf(oldAdmins)?.metadata.annotations)?.digest;
}

function departureOf(
  set: ComponentSet,
  { oldAdmins, admins, isPending, target }: Component,
  pools: readonly PoolDiff[],
  scope: Scope,
): Pick<ResourceDiff, 'pools' | 'hold' | 'isGone'> {
  const admin = confirmerOf(admins) ?? admins[0];
  const leaving = { ...componentOf(set), spentConfirmation: spentBy(oldAdmins) };
  const wanted = (admin && componentSets(admin, scope, target)) ?? [];
  const hasMoved = wanted.some((other) => componentOf(other).name === leaving.name);
  const hold = admin && !hasMoved ? holdOfComponents(admin, [leaving]) : undefined;
  return { pools: pools.map((diff) => ({ ...diff, isPending })), hold, isGone: true };
}

function keptRunning(diff: PoolDiff): PoolDiff {
  if (diff.change !== 'delete') return diff;
  const { pool, before } = diff;
  return { pool, before, after: before, change: 'none', note: leftRunning };
}

function setsOf(entry: Entry | undefined, scope: Scope): ComponentSet[] | undefined {
  return entry ? componentSets(entry.resource, scope, entry.target) : [];
}

interface Obstacle {
  readonly note: string;
  /** The version that stops the controller too. It may have a catalogue that we lack. */
  readonly faulty: Entry | undefined;
}

function whyUnrendered(entry: Entry | undefined, scope: Scope): Obstacle {
  const [problem] = entry ? render(entry.resource, scope, entry.target).problems : [];
  return {
    note: `Its workloads were not compared. ${problem?.message ?? ''}`,
    faulty: problem?.rule === 'edgex-catalogue-needed' ? undefined : entry,
  };
}

/** Without its components, only its lists of pools can be compared. */
function uncompared(
  { resource, target }: Entry,
  from: Entry | undefined,
  to: Entry | undefined,
  { note, faulty }: Obstacle,
): ResourceDiff {
  const [oldAdmins = [], admins = []] = [from, to].map((entry) => entry && [entry.resource]);
  const [old, next] = [oldAdmins.flatMap(poolsOfAdmin), admins.flatMap(poolsOfAdmin)];
  const isStopped = to !== undefined && to === faulty;
  const keepsPools = to && hasTrait(target, 'platformAdminKeepsRemovedPools');
  const pools = [...new Set([...next, ...old])].map((pool): PoolDiff => {
    const stays = isStopped || (old.includes(pool) && next.includes(pool));
    if (stays) return { pool, change: 'none', note };
    if (next.includes(pool)) return { pool, change: 'create', note };
    return keepsPools ? keptRunning({ pool, change: 'delete' }) : { pool, change: 'delete', note };
  });
  const leaving = pools.filter(isRemoval).map(({ pool }) => pool);
  const hold = to && holdOfPools(to.resource, leaving, oldAdmins);
  return { resource, target, owners: admins, pools, hold };
}

/** What the plan of each of its components will say. */
function holdOfPools(
  admin: PlatformAdmin,
  leaving: readonly string[],
  oldAdmins: readonly PlatformAdmin[],
): Hold | undefined {
  const given = spelledOut(confirmationOf(admin.metadata.annotations), leaving);
  const spent = spentBy(oldAdmins);
  const pools = leaving.filter((pool) => !given?.names.has(pool) || given.digest === spent);
  const reason = reasonToHold({
    workloads: leaving.length,
    outOf: oldAdmins.flatMap(poolsOfAdmin).length,
    poolsLeft: poolsOfAdmin(admin).length,
    deletesClaims: false,
  });
  if (reason === undefined || pools.length === 0) return undefined;
  return { reason, pools, confirmation: confirmationFor(wordsFor(pools), [spent]) };
}
