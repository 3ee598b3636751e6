import {
  applyDefaults,
  type ComponentSet,
  convert,
  isBetaSet,
  templateOf,
  topologyPoolFor,
  writtenForm,
} from '@yurt-toolkit/core/kinds';
import { asStored, withValue } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, quote, valueAt } from '@yurt-toolkit/core/model';
import {
  kubernetesShape,
  type Target,
  type YurtAppSetV1alpha1,
  type YurtAppSetV1beta1,
} from '@yurt-toolkit/schemas';
import { Obstructed, readResource, wasReadBackEmpty } from '../shared/index.js';
import type { View } from './view.js';

/**
 * The live set's spec with the wanted pods and pools, or that spec itself if it has them. Tweaks
 * and patches that a user added for a pool stay for as long as the pool does.
 */
export function nextSetSpec(
  live: LiveObject,
  wanted: ComponentSet,
  keepsPools: boolean,
  view: View,
): unknown {
  return edited(live, view, (set) => {
    const pools = [...new Set([...(keepsPools ? poolsOf(set) : []), ...poolsOf(wanted)])];
    const replicas = { old: replicasOf(set), next: replicasOf(wanted) };
    return withPools(withPodsOf(wanted, set, view.target), pools, replicas);
  });
}

export function setSpecWithout(live: LiveObject, gone: readonly string[], view: View): unknown {
  return edited(live, view, (set) => {
    const pools = poolsOf(set).filter((pool) => !gone.includes(pool));
    return withPools(set, pools, { old: replicasOf(set), next: replicasOf(set) });
  });
}

/** A set that began as v1alpha1 is edited in that form: the other would restart its pods. */
function edited(live: LiveObject, view: View, edit: (set: ComponentSet) => ComponentSet): unknown {
  const { definition } = view.setKind;
  const { resource } = readResource<'YurtAppSet'>(live, definition, view.target);
  if (resource?.spec === undefined || wasReadBackEmpty(live, definition, view.target)) {
    throw new Obstructed(
      `The YurtAppSet ${quote(live.metadata.name)} cannot be read, so it is left as it is. Run "kubectl yurt doctor".`,
    );
  }
  const written = writtenForm(resource).resource as ComponentSet;
  const next = edit(written);
  return next === written ? live.spec : convert(next, resource.apiVersion).spec;
}

export function poolsOf(set: ComponentSet): readonly string[] {
  if (isBetaSet(set)) return set.spec?.pools ?? [];
  return set.spec?.topology?.pools?.map(({ name }) => name) ?? [];
}

function holderPath(set: ComponentSet): string[] {
  return isBetaSet(set) ? ['spec', 'workload', 'workloadTemplate'] : ['spec', 'workloadTemplate'];
}

function replicasOf(set: ComponentSet): number {
  const template = templateOf(set);
  return ('rule' in template ? undefined : template.spec.replicas) ?? 1;
}

function withPodsOf(wanted: ComponentSet, set: ComponentSet, target: Target): ComponentSet {
  const path = [...holderPath(set), 'deploymentTemplate'];
  const template = valueAt(wanted, [...holderPath(wanted), 'deploymentTemplate']);
  const metadata = valueAt(set, [...path, 'metadata']) ?? valueAt(template, ['metadata']);
  const deploymentTemplate = { metadata, spec: valueAt(template, ['spec']) };
  const next = withValue(set, holderPath(set), { deploymentTemplate });
  // A webhook may have filled in defaults, and Go leaves empty values.
  const stored = (each: ComponentSet): unknown =>
    asStored(
      valueAt(applyDefaults(each, target), [...path, 'spec']),
      kubernetesShape('DeploymentSpec'),
    );
  return deepEqual(stored(next), stored(set)) ? set : next;
}

/** What the template asked for, and asks for now. Another number is the user's, and stays. */
interface Replicas {
  readonly old: number;
  readonly next: number;
}

function withPools(set: ComponentSet, pools: readonly string[], replicas: Replicas): ComponentSet {
  const [present, wanted] = [new Set(poolsOf(set)), new Set(pools)];
  const added = pools.filter((pool) => !present.has(pool));
  if (added.length === 0 && present.size === wanted.size && replicas.old === replicas.next) {
    return set;
  }
  const change = { wanted, added, replicas };
  return isBetaSet(set) ? withBetaPools(set, change) : withAlphaPools(set, change);
}

interface PoolChange {
  readonly wanted: ReadonlySet<string>;
  readonly added: readonly string[];
  readonly replicas: Replicas;
}

function withBetaPools(
  set: YurtAppSetV1beta1,
  { wanted, added, replicas }: PoolChange,
): ComponentSet {
  const kept = (set.spec?.workload.workloadTweaks ?? []).flatMap((tweak) => {
    if (tweak.pools === undefined) return [tweak];
    const pools = tweak.pools.filter((pool) => wanted.has(pool));
    if (pools.length === 0 && tweak.nodepoolSelector === undefined) return [];
    const isOurs = deepEqual(tweak.tweaks, { replicas: replicas.old });
    return [{ ...tweak, pools, tweaks: isOurs ? { replicas: replicas.next } : tweak.tweaks }];
  });
  const further = added.map((pool) => ({ pools: [pool], tweaks: { replicas: replicas.next } }));
  const listed = withValue(set, ['spec', 'pools'], [...wanted]);
  return withValue(listed, ['spec', 'workload', 'workloadTweaks'], [...kept, ...further]);
}

function withAlphaPools(
  set: YurtAppSetV1alpha1,
  { wanted, added, replicas }: PoolChange,
): YurtAppSetV1alpha1 {
  const kept = (set.spec?.topology?.pools ?? [])
    .filter(({ name }) => wanted.has(name))
    .map((pool) => (pool.replicas === replicas.old ? { ...pool, replicas: replicas.next } : pool));
  const further = added.map((name) => topologyPoolFor(name, replicas.next));
  return withValue(set, ['spec', 'topology', 'pools'], [...kept, ...further]);
}
