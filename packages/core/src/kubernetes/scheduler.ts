// What keeps kube-scheduler from putting a pod on a node, whatever else runs there.
import type {
  NodeSelectorRequirement,
  NodeSelectorTerm,
  PodSpec,
  Quantity,
  Taint,
} from '@yurt-toolkit/schemas';
import { ownValue, type Path, quote } from '../model/index.js';
import { formatAmount, type Quantities } from './admission/quantities.js';
import { parseQuantity } from './quantity.js';
import { matchesExpression } from './selectors.js';
import { formatTaint, keepsOut } from './taints.js';

export interface Node {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
  /** Absent until its kubelet has reported. */
  readonly allocatable?: Readonly<Record<string, Quantity>> | undefined;
}

export interface Obstacle {
  readonly sort: 'labels' | 'taint' | 'size';
  /** In the pod's spec. */
  readonly path: Path;
  /** Follows the name of the node. */
  readonly cause: string;
  /** The taint, or the name of the resource. */
  readonly subject?: string | undefined;
}

/** In a pod's spec. */
export const requiredAffinityPath = [
  'affinity',
  'nodeAffinity',
  'requiredDuringSchedulingIgnoredDuringExecution',
] as const;

/** Kubernetes sets these for as long as a node is cut off, cordoned, starting or short of something. */
const passingTaint = /^node\.(cloudprovider\.)?kubernetes\.io\//;

/** `requests` are those of the whole pod. */
export function obstacleOn(node: Node, spec: PodSpec, requests: Quantities): Obstacle | undefined {
  return (
    bySelector(node, spec) ??
    byAffinity(node, spec) ??
    bySpread(node, spec) ??
    byTaint(node, spec) ??
    bySize(node, requests)
  );
}

/** Whether the pod's node selector and node affinity allow the node. */
export function admitsByLabels(node: Node, spec: PodSpec): boolean {
  return (bySelector(node, spec) ?? byAffinity(node, spec)) === undefined;
}

function bySelector({ labels }: Node, { nodeSelector = {} }: PodSpec): Obstacle | undefined {
  const unmet = Object.entries(nodeSelector).find(
    ([key, value]) => ownValue(labels, key) !== value,
  );
  if (unmet === undefined) return undefined;
  const cause = `lacks the label ${quote(unmet.join('='))}`;
  return { sort: 'labels', path: ['nodeSelector', unmet[0]], cause };
}

function byAffinity(node: Node, { affinity }: PodSpec): Obstacle | undefined {
  const terms =
    affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  if (terms === undefined || terms.some((term) => matchesTerm(term, node))) return undefined;
  const path = [...requiredAffinityPath, 'nodeSelectorTerms'];
  const tests = terms.length === 1 ? (terms[0]?.matchExpressions ?? []) : [];
  const index = tests.findIndex((test) => !passes(test, node.labels));
  const failed = tests[index];
  if (failed === undefined)
    return { sort: 'labels', path, cause: 'matches no term of the node affinity' };
  const cause = `fails the node affinity's test of the label ${quote(failed.key ?? '')}`;
  return { sort: 'labels', path: [...path, 0, 'matchExpressions', index], cause };
}

/** A term that tests nothing matches nothing. */
function matchesTerm(term: NodeSelectorTerm, { name, labels }: Node): boolean {
  const { matchExpressions = [], matchFields = [] } = term;
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((test) => passes(test, labels)) &&
    matchFields.every((test) => passes(test, { 'metadata.name': name }))
  );
}

function passes(test: NodeSelectorRequirement, labels: Node['labels']): boolean {
  const { key = '', operator, values: [bound = ''] = [] } = test;
  if (operator !== 'Gt' && operator !== 'Lt') return matchesExpression(test, labels);
  const value = ownValue(labels, key) ?? '';
  if (![value, bound].every((text) => /^\d+$/.test(text))) return false;
  return operator === 'Gt' ? BigInt(value) > BigInt(bound) : BigInt(value) < BigInt(bound);
}

function bySpread({ labels }: Node, spec: PodSpec): Obstacle | undefined {
  for (const [index, constraint] of (spec.topologySpreadConstraints ?? []).entries()) {
    const { topologyKey = '', whenUnsatisfiable } = constraint;
    if (whenUnsatisfiable !== 'DoNotSchedule' || Object.hasOwn(labels, topologyKey)) continue;
    const cause = `lacks the label ${quote(topologyKey)}, by which the pods must be spread`;
    return { sort: 'labels', path: ['topologySpreadConstraints', index, 'topologyKey'], cause };
  }
  return undefined;
}

function byTaint({ taints }: Node, { tolerations = [] }: PodSpec): Obstacle | undefined {
  const taint = taints.find(
    (one) => keepsOut(one, tolerations) && !passingTaint.test(one.key ?? ''),
  );
  if (taint === undefined) return undefined;
  const subject = formatTaint(taint);
  const cause = `has the taint ${quote(subject)}, which they do not tolerate`;
  return { sort: 'taint', path: ['tolerations'], cause, subject };
}

function bySize({ allocatable }: Node, requests: Quantities): Obstacle | undefined {
  if (allocatable === undefined) return undefined;
  for (const [name, nanos = 0n] of requests) {
    const offered = ownValue(allocatable, name) ?? '0';
    if (nanos <= (parseQuantity(offered)?.nanos ?? nanos)) continue;
    const asked = formatAmount(name, nanos);
    const cause = `can give ${String(offered)} of ${quote(name)}, and a pod asks for ${asked}`;
    return { sort: 'size', path: ['containers'], cause, subject: name };
  }
  return undefined;
}
