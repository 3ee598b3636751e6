import {
  hasTrait,
  type LabelSelector,
  type NodeSelectorTerm,
  type PodSpec,
  type Target,
  type TopologyPool,
} from '@yurt-toolkit/schemas';
import { goJson, requiredAffinityPath, withValue } from '../../kubernetes/index.js';
import { listAt, ownValue, type Path, startsWith } from '../../model/index.js';
import {
  alwaysReserved,
  assemble,
  type BaseWorkload,
  fromResource,
  fromTemplate,
  type WorkloadIdentity,
} from '../shared/render/base-workload.js';
import { defaultHistoryLimit } from '../shared/render/defaults.js';
import { podSpecPath, replicasPath, topologyPath, wellKnownKeys } from '../shared/render/keys.js';
import type { Origin } from '../shared/render/rendering.js';
import type { Template, TopologySet } from '../shared/render/resource.js';
import { convertedReplicas } from './upstream-conversion.js';

const { patchAnnotation, poolLabel } = wellKnownKeys;

const reserved = [...alwaysReserved, ['metadata', 'annotations', patchAnnotation]];

const termsPath = [...requiredAffinityPath, 'nodeSelectorTerms'];

export interface PlacedPool {
  readonly written: TopologyPool;
  readonly index: number;
}

/** A v1alpha1 YurtAppSet or a UnitedDeployment adds the pool's term and tolerations to the pods'. */
export function baseOfTopology(
  set: TopologySet,
  template: Template,
  identity: WorkloadIdentity,
  { written: pool, index }: PlacedPool,
  target: Target,
): BaseWorkload {
  const { selector, revisionHistoryLimit = defaultHistoryLimit } = set.spec ?? {};
  const written = template.spec.template?.spec ?? {};
  const unset = hasTrait(target, 'unsetPoolReplicasAreZero') ? 0 : template.spec.replicas;
  const own = hasTrait(target, 'convertsAlphaSets')
    ? convertedReplicas(set, pool, target)
    : pool.replicas;
  const replicas = own ?? unset;
  const spec = { ...(replicas !== undefined && { replicas }), revisionHistoryLimit };
  const workload = assemble(set, { ...template, spec: { ...template.spec, ...spec } }, identity, {
    labels: selector?.matchLabels,
    annotations: { [patchAnnotation]: pool.patch === undefined ? '' : goJson(pool.patch) },
    selector,
    podSpec: placedIn(pool, written),
  });
  const originOf = (path: Path): Origin => {
    const inPool = startsWith(path, podSpecPath) ? pathInPool(written, path.slice(3)) : undefined;
    if (inPool !== undefined) return fromResource(...topologyPath, index, ...inPool);
    if (startsWith(path, ['spec', 'revisionHistoryLimit'])) return fromResource(...path);
    if (startsWith(path, replicasPath) && pool.replicas !== undefined) {
      return fromResource(...topologyPath, index, 'replicas');
    }
    return fromOuterSelector(selector, path) ?? fromTemplate(template, reserved, path);
  };
  return { workload, originOf, reserved };
}

/** The origin of a value that was copied from `spec.selector`. */
export function fromOuterSelector(
  selector: LabelSelector | undefined,
  path: Path,
): Origin | undefined {
  if (path.at(-1) === poolLabel) return undefined;
  if (startsWith(path, ['spec', 'selector'])) return fromResource(...path);
  const label = startsWith(path, ['metadata', 'labels']) ? path[2] : undefined;
  const isCopied =
    typeof label === 'string' && ownValue(selector?.matchLabels, label) !== undefined;
  return isCopied ? fromResource('spec', 'selector', 'matchLabels', label) : undefined;
}

function placedIn(
  { nodeSelectorTerm = {}, tolerations = [] }: TopologyPool,
  pod: PodSpec,
): PodSpec {
  const podSpec = { ...pod };
  if (tolerations.length > 0) podSpec.tolerations = [...(pod.tolerations ?? []), ...tolerations];
  const { matchExpressions = [], matchFields = [] } = nodeSelectorTerm;
  if (matchExpressions.length + matchFields.length === 0) return podSpec;

  const required = pod.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const terms = required?.nodeSelectorTerms?.length ? required.nodeSelectorTerms : [{}];
  const narrowed = terms.map((term: NodeSelectorTerm) => {
    const both = { ...term };
    for (const key of ['matchExpressions', 'matchFields'] as const) {
      const added = nodeSelectorTerm[key] ?? [];
      if (added.length > 0) both[key] = [...(term[key] ?? []), ...added];
    }
    return both;
  });
  return withValue(podSpec, termsPath, narrowed);
}

/** Where a pod's toleration or requirement is in the pool, if it comes after the template's own. */
function pathInPool(written: PodSpec, path: Path): Path | undefined {
  const appended = (listLength: number): Path | undefined => {
    const index = Number(path[listLength]) - listAt(written, path.slice(0, listLength)).length;
    return index >= 0 ? path.slice(listLength - 1).with(1, index) : undefined;
  };
  if (path[0] === 'tolerations') return appended(1);
  const inTerm = startsWith(path, termsPath) ? appended(termsPath.length + 2) : undefined;
  return inTerm && ['nodeSelectorTerm', ...inTerm];
}
