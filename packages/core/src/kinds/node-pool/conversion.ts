import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { hostNetworkKey, isObject, valueAt } from '../../model/index.js';
import {
  annotationOf,
  editMap,
  type Fields,
  withAnnotation,
  withFields,
  without,
} from '../shared/conversion/fields.js';
import type { Loss, VersionPair } from '../shared/conversion/step.js';
import type { NodePool } from './defaults.js';

export const leaderSpec = [
  'interConnectivity',
  'enableLeaderElection',
  'leaderElectionStrategy',
  'leaderNodeLabelSelector',
  'leaderReplicas',
  'poolScopeMetadata',
];
const leaderStatus = ['leaderEndpoints', 'leaderNum', 'leaderLastElectedTime', 'conditions'];

export const nodePoolVersions: readonly VersionPair[] = [
  {
    older: 'apps.openyurt.io/v1alpha1',
    newer: 'apps.openyurt.io/v1beta1',
    up: { map: alphaToBeta1 },
    down: { map: beta1ToAlpha },
  },
  {
    older: 'apps.openyurt.io/v1beta1',
    newer: 'apps.openyurt.io/v1beta2',
    up: { map: (pool) => honourAnnotation(withoutSelector(pool)) },
    down: { map: withoutLeaders },
  },
];

/** Whether a pool asks for the host network the way that v1alpha1 must: by annotation. */
export function hasHostNetworkAnnotation(pool: unknown): boolean {
  return annotationOf(pool, hostNetworkKey)?.toLowerCase() === 'true';
}

function alphaToBeta1(alpha: Fields): Fields {
  const pool = honourAnnotation(withoutSelector(alpha));
  return hasHostNetworkAnnotation(pool) ? withAnnotation(pool, hostNetworkKey, undefined) : pool;
}

function beta1ToAlpha(beta: Fields): Fields {
  const pool = editMap(beta, 'spec', (spec) => without(spec, ['hostNetwork']));
  if (valueAt(beta, ['spec', 'hostNetwork']) !== true) return pool;
  return withAnnotation(pool, hostNetworkKey, 'true');
}

function honourAnnotation(pool: Fields): Fields {
  const spec = pool.spec ?? {};
  if (!hasHostNetworkAnnotation(pool) || !isObject(spec)) return pool;
  return { ...pool, spec: withFields(spec, { hostNetwork: spec.hostNetwork ?? true }) };
}

/** v1beta1 has had no selector since 1.4. */
function withoutSelector(pool: Fields): Fields {
  return editMap(pool, 'spec', (spec) => without(spec, ['selector']));
}

function withoutLeaders(beta2: Fields): Fields {
  const pool = editMap(beta2, 'spec', (spec) => without(spec, leaderSpec));
  return editMap(pool, 'status', (status) => without(status, leaderStatus));
}

export function losesLabels({ apiVersion }: NodePool, target: Target): boolean {
  return apiVersion === 'apps.openyurt.io/v1beta1' && hasTrait(target, 'poolConversionDropsLabels');
}

export function nodePoolLosses(pool: NodePool, target: Target): Loss[] {
  if (pool.apiVersion !== 'apps.openyurt.io/v1beta1') return [];
  const { labels = {}, hostNetwork } = pool.spec ?? {};
  if (losesLabels(pool, target) && Object.keys(labels).length > 0) {
    return [{ path: ['spec', 'labels'], lost: "the labels for the pool's nodes" }];
  }
  const dropsHostNetwork =
    hasTrait(target, 'poolConversionDropsHostNetwork') && !hasHostNetworkAnnotation(pool);
  return hostNetwork && dropsHostNetwork
    ? [{ path: ['spec', 'hostNetwork'], lost: 'hostNetwork' }]
    : [];
}
