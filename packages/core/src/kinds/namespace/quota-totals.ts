// Sums each quota of a namespace over all that the input would put there, and what else runs there.
import {
  findDefinition,
  kubernetesShape,
  type LabelSelector,
  type PersistentVolumeClaimSpec,
  type Target,
} from '@yurt-toolkit/schemas';
import {
  kindCountedBy,
  objectUsage,
  quantitiesOf,
  shapeOf,
  type Workload,
} from '../../kubernetes/index.js';
import { setKey, valueAt } from '../../model/index.js';
import { decode } from '../../schema/index.js';
import { componentSetsIn, knowsComponents } from '../platform-admin/component-sets.js';
import { adminsIn } from '../platform-admin/render.js';
import { identify, namespaceOf } from '../shared/lookup.js';
import type { ObjectEntry } from '../shared/objects.js';
import { wellKnownKeys } from '../shared/render/keys.js';
import { type RenderPlan, wholePlanOf } from '../shared/render/render-plan.js';
import { isTopologySet, type WorkloadResource } from '../shared/render/resource.js';
import type { Scope, ScopeEntry } from '../shared/scope.js';
import { type DistinctRender, distinctRenders } from '../shared/workload-rules/distinct.js';
import { namesAClass, poolGroupsOf } from '../shared/workload-rules/pool-groups.js';
import { replacedAmong } from './replaced.js';
import { type KnownQuota, Meter, type Part, quotasIn, takenBy } from './usage.js';

/** What one set takes of one key of a quota, over all its pools. */
export interface Share {
  /** The identity of the set. */
  readonly set: string;
  readonly amount: bigint;
  readonly surge: bigint;
  /** False if a tweak might lower it in a pool whose labels are not known. */
  readonly isCertain: boolean;
}

/** The sum for one key of one quota. */
export interface QuotaTotal {
  readonly quota: KnownQuota;
  readonly key: string;
  readonly hard: bigint;
  /** What would be in use once the input is applied. */
  readonly needed: bigint;
  /** What is in use on the cluster now, where that is known. */
  readonly present: bigint | undefined;
  readonly isCertain: boolean;
  readonly largest: Share | undefined;
  readonly largestSurge: Share | undefined;
}

interface Demand {
  /** In the order of the totals. */
  readonly shares: readonly Share[];
  readonly selector: LabelSelector | undefined;
}

type HardLimit = readonly [quota: KnownQuota, key: string, hard: bigint];

/** A result, with the objects that it was worked out from. */
interface Kept<T> {
  readonly basis: readonly unknown[];
  readonly value: T;
}

/** Every set asks for the same sums. They are kept by the scope's list of the namespace's quotas. */
const keptTotals = new WeakMap<object, Kept<QuotaTotal[]>[]>();
/** After a keystroke the editor has a new scope, in which all sets but one are the same. */
const keptDemands = new WeakMap<object, Kept<Demand>[]>();

/** Where there are variables, the rules are run in turn with parts of the scope out of sight. */
const mostKept = 4;

const countedKinds = ['Deployment', 'StatefulSet', 'PersistentVolumeClaim'];

function remembered<T>(
  kept: WeakMap<object, Kept<T>[]>,
  key: object,
  basis: readonly unknown[],
  compute: () => T,
): T {
  const known = kept.get(key) ?? [];
  const same = known.find(
    (one) => one.basis.length === basis.length && one.basis.every((it, at) => it === basis[at]),
  );
  if (same) return same.value;
  const value = compute();
  kept.set(key, [{ basis, value }, ...known].slice(0, mostKept));
  return value;
}

export function quotaTotalsIn(
  scope: Scope,
  namespace: string,
  target: Target,
): readonly QuotaTotal[] {
  const quotas = scope.objects('ResourceQuota', namespace);
  if (quotas.length === 0) return [];
  // All is asked for each time, since the editor learns from the questions what a finding rests on.
  const resources = (['NodePool', 'YurtAppOverrider'] as const).map((kind) => scope.all(kind));
  const objects = [
    quotas,
    scope.objects('LimitRange', namespace),
    ...['PriorityClass', 'RuntimeClass', 'StorageClass'].map((kind) => scope.objects(kind)),
  ];
  const sets = [scope.workloadsOnCluster(), scope.workloadResources()];
  const plain = countedKinds.map((kind) => scope.objects(kind, namespace));
  const admins = adminsIn(scope, namespace);
  const edgex = admins.length > 0 ? [admins, scope.edgex?.frameworks ?? []] : [];
  const lists = [...resources, ...objects, ...plain, ...edgex].filter(({ length }) => length > 0);
  return remembered(keptTotals, quotas, [...sets, target.kubernetes, ...lists], () => {
    const limits = quotasIn(scope, namespace).flatMap((quota) =>
      [...quota.hard].flatMap(([key, hard]): HardLimit[] =>
        hard === undefined ? [] : [[quota, key, hard]],
      ),
    );
    const basis = [
      scope.complete,
      ...resources.flat().map(({ resource }) => resource),
      ...objects.flat().map(({ value }) => value),
    ];
    const countsEdgex = admins.length > 0 && knowsComponents(scope, namespace);
    const here = [...sets.flat(), ...(countsEdgex ? componentSetsIn(scope, namespace) : [])].filter(
      ({ resource }) => namespaceOf(resource) === namespace,
    );
    const demands = [...new Map(here.map((set) => [identify(set.resource), set])).values()].map(
      (set) => remembered(keptDemands, set.resource, basis, () => demandOf(set, limits, scope)),
    );
    return sumUp(limits, demands, plain.flat(), { scope, namespace, target });
  });
}

/** The workloads of the pools that are known. Among other NodePools, one that is only named is not. */
export function poolRenders(plan: RenderPlan, scope: Scope): DistinctRender[] {
  const needsEntry = !isTopologySet(plan.resource) && scope.all('NodePool').length > 0;
  const known = { ...plan, pools: plan.pools.filter(({ entry }) => entry ?? !needsEntry) };
  const groups = poolGroupsOf(known, namesAClass).filter(({ pools }) => pools.length > 0);
  return distinctRenders(plan, groups);
}

function demandOf(
  { resource, target }: ScopeEntry<WorkloadResource>,
  limits: readonly HardLimit[],
  scope: Scope,
): Demand {
  const plan = wholePlanOf(resource, scope, target);
  const renders = plan ? poolRenders(plan, scope) : [];
  const meter = new Meter(scope, namespaceOf(resource), target);
  const parts = renders.flatMap(({ build, group }) => {
    const pools = BigInt(group.pools.length);
    return meter
      .partsOf(build.workload)
      .map(({ usage, copies, surge }) => ({ usage, copies: copies * pools, surge: surge * pools }));
  });
  const definition = findDefinition(resource.apiVersion, resource.kind);
  const itself = objectUsage(`${definition?.plural ?? ''}.${definition?.group ?? ''}`);
  parts.push({ usage: itself, copies: 1n, surge: 0n });
  const isCertain =
    !plan?.tweaks.some(({ selector }) => selector) ||
    renders.every(({ group }) => group.example.entry);
  const shares = limits.map(([quota, key]) => ({
    set: identify(resource),
    amount: takenBy(parts, quota, key),
    surge: takenBy(parts, quota, key, 'surge'),
    isCertain,
  }));
  return { shares, selector: selectorForAllPools(renders[0]?.build.workload.spec?.selector) };
}

function selectorForAllPools(ofOnePool: LabelSelector | undefined): LabelSelector | undefined {
  if (ofOnePool === undefined) return undefined;
  const matchLabels = { ...ofOnePool.matchLabels };
  setKey(matchLabels, wellKnownKeys.poolLabel, undefined);
  const inAnyPool = { key: wellKnownKeys.poolLabel, operator: 'Exists' };
  return { matchLabels, matchExpressions: [...(ofOnePool.matchExpressions ?? []), inAnyPool] };
}

interface Where {
  readonly scope: Scope;
  readonly namespace: string;
  readonly target: Target;
}

function sumUp(
  limits: readonly HardLimit[],
  demands: readonly Demand[],
  counted: readonly ObjectEntry[],
  { scope, namespace, target }: Where,
): QuotaTotal[] {
  const meter = new Meter(scope, namespace, target);
  const written = counted.filter(isWritten);
  const plain = written.map((entry) => plainDemandOf(entry, meter, target));
  const plainParts = plain.flatMap(({ parts }) => parts);
  const selectors = [...demands, ...plain].flatMap(({ selector }) => selector ?? []);
  const stored = ['Pod', ...countedKinds].flatMap((kind) => scope.storedObjects(kind, namespace));
  const replaced = replacedAmong(stored, selectors, written);
  const partsOf = (entries: readonly ObjectEntry[]): Part[] =>
    entries.map((entry) => ({ usage: meter.storedUsage(entry), copies: 1n, surge: 0n }));
  const leaving = partsOf(stored.filter((entry) => replaced.has(entry)));
  const staying = partsOf(stored.filter((entry) => !replaced.has(entry)));

  return limits.map(([quota, key, hard], index) => {
    const shares = demands.flatMap((demand) => demand.shares[index] ?? []);
    const { value, place } = quota.entry;
    const reported = place ? undefined : quantitiesOf(valueAt(value, ['status', 'used'])).get(key);
    // The status counts the sets' present pods too, so it is of use only where those are known.
    const kind = kindCountedBy(key);
    const isKnown = kind !== undefined && scope.knowsAll(kind, namespace);
    const own = takenBy(leaving, quota, key);
    const present = isKnown ? (reported ?? own + takenBy(staying, quota, key)) : undefined;
    const others = present !== undefined && present > own ? present - own : 0n;
    const besides = others + takenBy(plainParts, quota, key);
    return {
      quota,
      key,
      hard,
      present,
      needed: shares.reduce((sum, { amount }) => sum + amount, besides),
      isCertain: shares.every(({ isCertain, amount }) => isCertain || amount === 0n),
      largest: largestBy(shares, 'amount'),
      largestSurge: largestBy(shares, 'surge'),
    };
  });
}

/** Not an export from a cluster, and not what `render` printed for a set. */
function isWritten({ value, place }: ObjectEntry): boolean {
  const marks = [['uid'], ['labels', wellKnownKeys.poolLabel]];
  return place !== undefined && marks.every((path) => !valueAt(value.metadata, path));
}

function plainDemandOf(
  { kind, value }: ObjectEntry,
  meter: Meter,
  target: Target,
): { parts: Part[]; selector?: LabelSelector | undefined } {
  if (kind === 'PersistentVolumeClaim') {
    const claim = decode(value.spec, kubernetesShape('PersistentVolumeClaimSpec'), target);
    if (claim.fatal.length > 0) return { parts: [] };
    const usage = meter.claimUsage(claim.value as PersistentVolumeClaimSpec);
    return { parts: [{ usage, copies: 1n, surge: 0n }] };
  }
  const decoded = decode(value, shapeOf({ kind }), target);
  if (decoded.fatal.length > 0) return { parts: [] };
  const workload = decoded.value as Workload;
  return { parts: meter.partsOf(workload), selector: workload.spec?.selector };
}

function largestBy(shares: readonly Share[], side: 'amount' | 'surge'): Share | undefined {
  return shares.reduce<Share | undefined>(
    (largest, share) => (share[side] > (largest?.[side] ?? 0n) ? share : largest),
    undefined,
  );
}
