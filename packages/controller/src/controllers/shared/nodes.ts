import { type LiveObject, readinessOfNode } from '@yurt-toolkit/core/live';
import { desiredPoolLabel, nodeLabel, ownValue, valueAt } from '@yurt-toolkit/core/model';
import type { Index } from '../../runtime/store.js';
import { withoutBookkeeping } from './resource.js';

/** The key of the nodes that are in no pool. No NodePool can have this name. */
export const noPool = '(none)';
export const nodesByPool: Index = (node) => [poolOf(node) ?? noPool];

/** The pool label decides. The `desired-nodepool` label of 0.6 and 1.3 only fills an empty one. */
export function poolOf({ metadata: { labels } }: LiveObject): string | undefined {
  const names = [ownValue(labels, nodeLabel), ownValue(labels, desiredPoolLabel)];
  return names.find((name) => name !== undefined && name !== '');
}

/** Most of a node is its list of images and its heartbeats, which no pool depends on. */
export function trimNode(node: LiveObject): LiveObject {
  const { apiVersion, kind, metadata } = withoutBookkeeping(node);
  const { isReady, since } = readinessOfNode(node);
  const status = isReady ? 'True' : 'False';
  const conditions = [{ type: 'Ready', status, lastTransitionTime: since }];
  const taints = valueAt(node, ['spec', 'taints']);
  return { apiVersion, kind, metadata, spec: { taints }, status: { conditions } };
}

/** All of a trimmed node that its pool reads or writes. */
export function poolFacts({ metadata, spec, status }: LiveObject): unknown {
  return [metadata.labels, metadata.annotations, spec, status];
}
