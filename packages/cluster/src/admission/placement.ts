import { defaultsIn, podSpecPath } from '@yurt-toolkit/core/kinds';
import {
  Field,
  fieldOfAmount,
  type Node,
  type Obstacle,
  obstacleOn,
  type Pod,
  podAmounts,
  withOverhead,
} from '@yurt-toolkit/core/kubernetes';
import { nodeLabel, ownValue, quote } from '@yurt-toolkit/core/model';
import type { PodSpec } from '@yurt-toolkit/schemas';
import type { Nodes } from './nodes.js';
import type { Observation } from './observations.js';
import type { PoolRender, Renders } from './renders.js';

const nextSteps = {
  labels: 'Label the nodes, or change what the pods ask of them.',
  taint: 'Add a toleration, or take the taint off the nodes.',
  size: 'Lower the requests, or leave the pool out.',
} as const;
const nearness = Object.keys(nextSteps);

/**
 * Reports a pool that has nodes, if none of them could take a pod. `admitted` is a pod like it as the
 * server would store it, with what its RuntimeClass and webhooks add.
 */
export function checkPlacement(
  { workload }: PoolRender,
  admitted: Pod | undefined,
  { scope, target, namespace }: Renders,
  nodes: Nodes,
): Observation | undefined {
  const written = workload.spec?.template?.spec ?? {};
  const { schedulerName = 'default-scheduler', nodeName } = admitted?.spec ?? written;
  const isScheduled = schedulerName === 'default-scheduler' && !nodeName;
  const candidates = poolsOf(written)?.flatMap((pool) => nodes.in(pool)) ?? nodes.all;
  if (!isScheduled || workload.spec?.replicas === 0 || candidates.length === 0) return undefined;

  const spec = asAdmitted(written, admitted?.spec);
  const field = Field.of(podSpecPath, () => undefined, target);
  const amounts = podAmounts(written, field, defaultsIn(scope, namespace));
  const { requests } = withOverhead(amounts, admitted?.spec.overhead);
  let nearest: { node: Node; obstacle: Obstacle } | undefined;
  for (const node of candidates) {
    const obstacle = obstacleOn(node, spec, requests);
    if (obstacle === undefined) return undefined;
    const rank = nearness.indexOf(obstacle.sort);
    if (!nearest || rank > nearness.indexOf(nearest.obstacle.sort)) nearest = { node, obstacle };
  }
  if (nearest === undefined) return undefined;
  const { sort, cause, subject = '', path } = nearest.obstacle;
  return {
    rule: 'no-node-fits',
    path:
      sort === 'size'
        ? fieldOfAmount(amounts, 'requests', subject).path
        : [...podSpecPath, ...path],
    topic: sort === 'labels' ? sort : subject,
    message: `No node can take the pods, so they stay Pending. The node ${quote(nearest.node.name)} ${cause}. ${nextSteps[sort]}`,
    repeats: ({ rule, message }) =>
      rule === 'untolerated-pool-taint' && message.includes(quote(subject)),
  };
}

/** The NodePools to which a pod is confined, if it is. */
function poolsOf({ nodeSelector, affinity }: PodSpec): string[] | undefined {
  const selected = ownValue(nodeSelector, nodeLabel);
  if (selected !== undefined) return [selected];
  const required = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const lists = required?.nodeSelectorTerms?.map(
    ({ matchExpressions = [] }) =>
      matchExpressions.find(({ key, operator }) => key === nodeLabel && operator === 'In')?.values,
  );
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function asAdmitted(written: PodSpec, admitted: PodSpec | undefined): PodSpec {
  if (admitted === undefined) {
    // The class may bring any toleration.
    return written.runtimeClassName
      ? { ...written, tolerations: [{ operator: 'Exists' }] }
      : written;
  }
  // The admitted pod may be another pool's, so the pod's own values come last.
  const nodeSelector = { ...admitted.nodeSelector, ...written.nodeSelector };
  const tolerations = [...(admitted.tolerations ?? []), ...(written.tolerations ?? [])];
  return { ...written, nodeSelector, tolerations };
}
