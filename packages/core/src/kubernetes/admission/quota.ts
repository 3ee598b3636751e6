// What a ResourceQuota counts, and for which objects.
import type { PersistentVolumeClaimSpec, PodSpec } from '@yurt-toolkit/schemas';
import { listAt, textAt, valueAt } from '../../model/index.js';
import { isExtended, isHugePages } from '../container/resources.js';
import { divideUp, nanosPerUnit } from '../quantity.js';
import { matchesExpression } from '../selectors.js';
import {
  type ContainerAmounts,
  type PodAmounts,
  type Requirements,
  type Side,
  sides,
} from './pod-amounts.js';
import { type Quantities, quantitiesOf } from './quantities.js';

/** What one object takes from the quotas that cover it. */
export interface Usage {
  /** By the keys of a quota's `hard`. */
  readonly amounts: Quantities;
  /** The scopes that it is in, each with its class where the scope has classes. */
  readonly scopes: Readonly<Record<string, string>>;
}

/** A request or a limit. */
export interface Amount {
  readonly side: Side;
  readonly name: string;
}

export interface Quota {
  readonly hard: Quantities;
  /** What every container must state. */
  readonly required: readonly Amount[];
  readonly covers: (usage: Usage) => boolean;
}

const computeResources = ['cpu', 'memory', 'ephemeral-storage'];
const scopesWithClasses = ['PriorityClass', 'VolumeAttributesClass'];
const claimKeys = /(^|\/)(persistentvolumeclaims|requests\.storage)$/;

export function readQuota(quota: unknown): Quota {
  const selectors = [
    ...listAt(quota, ['spec', 'scopes']).map((scopeName) => ({ scopeName, operator: 'Exists' })),
    ...listAt(quota, ['spec', 'scopeSelector', 'matchExpressions']),
  ].map((selector) => ({
    key: textAt(selector, ['scopeName']) ?? '',
    operator: textAt(selector, ['operator']),
    values: listAt(selector, ['values']).map(String),
  }));
  const hard = quantitiesOf(valueAt(quota, ['spec', 'hard']));
  const required = sides
    .flatMap((side) => ['cpu', 'memory'].map((name) => ({ side, name })))
    .filter(
      ({ side, name }) => hard.has(`${side}.${name}`) || (side === 'requests' && hard.has(name)),
    );
  return {
    hard,
    required,
    // An object that lacks a class has the scope with an empty value, and other kinds lack the scope.
    covers: ({ scopes }) =>
      selectors.every((selector) => {
        const { key } = selector;
        if (!Object.hasOwn(scopes, key)) return false;
        if (!scopesWithClasses.includes(key)) return true;
        return matchesExpression(selector, scopes[key] ? scopes : {});
      }),
  };
}

/** The kind of the objects that a key counts, where those are a workload or a part of one. */
export function kindCountedBy(key: string): string | undefined {
  if (claimKeys.test(key)) return 'PersistentVolumeClaim';
  if (key === 'count/deployments.apps') return 'Deployment';
  if (key === 'count/statefulsets.apps') return 'StatefulSet';
  return key.startsWith('count/') && key !== 'count/pods' ? undefined : 'Pod';
}

/** The request or limit of a pod that a key sums. */
export function amountCountedBy(key: string): Amount | undefined {
  if (key === 'pods' || kindCountedBy(key) !== 'Pod' || key === 'count/pods') return undefined;
  const side = key.startsWith('limits.') ? 'limits' : 'requests';
  return { side, name: key.replace(/^(requests|limits)\./, '') };
}

/** `resources` are plural names with their groups, such as `deployments.apps`. */
export function objectUsage(...resources: readonly string[]): Usage {
  return { amounts: new Map(resources.map((name) => [`count/${name}`, nanosPerUnit])), scopes: {} };
}

/** `total` is what the pod takes with its overhead. */
export function podUsage(
  spec: PodSpec,
  pod: PodAmounts,
  total: Requirements,
  priorityClass: string,
): Usage {
  const amounts = new Map<string, bigint | undefined>([
    ['pods', nanosPerUnit],
    ['count/pods', nanosPerUnit],
  ]);
  for (const [name, amount] of total.requests) {
    const isNative = computeResources.includes(name) || isHugePages(name);
    if (isNative) amounts.set(name, amount);
    if (isNative || isExtended(name)) amounts.set(`requests.${name}`, amount);
  }
  for (const [name, amount] of total.limits) {
    if (computeResources.includes(name)) amounts.set(`limits.${name}`, amount);
  }
  const scopes = {
    [spec.activeDeadlineSeconds === undefined ? 'NotTerminating' : 'Terminating']: '',
    [isBestEffort(spec, pod) ? 'BestEffort' : 'NotBestEffort']: '',
    ...(looksAcrossNamespaces(spec) && { CrossNamespacePodAffinity: '' }),
    PriorityClass: priorityClass,
  };
  return { amounts, scopes };
}

export function claimUsage(spec: PersistentVolumeClaimSpec, storageClass: string): Usage {
  const request = quantitiesOf(spec.resources?.requests).get('storage');
  const bytes = request && divideUp(request, nanosPerUnit) * nanosPerUnit;
  const amounts = new Map<string, bigint | undefined>();
  amounts.set('count/persistentvolumeclaims', nanosPerUnit);
  const prefixes = storageClass ? ['', `${storageClass}.storageclass.storage.k8s.io/`] : [''];
  for (const prefix of prefixes) {
    amounts.set(`${prefix}persistentvolumeclaims`, nanosPerUnit);
    amounts.set(`${prefix}requests.storage`, bytes);
  }
  return { amounts, scopes: { VolumeAttributesClass: spec.volumeAttributesClassName ?? '' } };
}

/** What a container must set because a quota counts it, and does not. A pod's budget frees it. */
export function unsetAmounts(
  container: ContainerAmounts,
  { budget }: PodAmounts,
  { required }: Quota,
): Amount[] {
  if (budget.requests.size + budget.limits.size > 0) return [];
  return required.filter(({ side, name }) => !container[side].has(name));
}

function isBestEffort(spec: PodSpec, { containers, budget, field }: PodAmounts): boolean {
  const holders = spec.resources && field.has('PodLevelResources') ? [budget] : containers;
  return holders.every((holder) =>
    sides.every((side) =>
      ['cpu', 'memory'].every((name) => !holder[side].has(name) || holder[side].get(name) === 0n),
    ),
  );
}

function looksAcrossNamespaces({ affinity }: PodSpec): boolean {
  return [affinity?.podAffinity, affinity?.podAntiAffinity]
    .flatMap((rules) => [
      ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
      ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
        ({ podAffinityTerm }) => podAffinityTerm,
      ),
    ])
    .some((term) => Boolean(term?.namespaces?.length) || term?.namespaceSelector !== undefined);
}
