import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import type { Loss } from '../shared/conversion/loss.js';
import { hasHostNetworkAnnotation } from './conversion.js';
import type { NodePool } from './defaults.js';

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
