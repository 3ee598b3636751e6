import { combine } from '../../kubernetes/index.js';
import { ownValue, type Path, startsWith } from '../../model/index.js';
import {
  alwaysReserved,
  assemble,
  type BaseWorkload,
  fromTemplate,
  type WorkloadIdentity,
} from '../shared/render/base-workload.js';
import { nodeSelectorPath, podLabelsPath, wellKnownKeys } from '../shared/render/keys.js';
import type { Origin } from '../shared/render/rendering.js';
import type { Template, WorkloadResource } from '../shared/render/resource.js';

const { nodeLabel, poolAnnotation, setLabel } = wellKnownKeys;

const reserved = [
  ...alwaysReserved,
  ['metadata', 'labels', setLabel],
  ['metadata', 'annotations', poolAnnotation],
  nodeSelectorPath,
];

/** A v1beta1 YurtAppSet confines pods with a node selector, and adds no tolerations. */
export function baseOfSet(
  set: WorkloadResource,
  template: Template,
  identity: WorkloadIdentity,
): BaseWorkload {
  const podSpec = template.spec.template?.spec;
  const podLabels = template.kind === 'StatefulSet' ? template.metadata?.labels : undefined;
  const nodeSelector = combine(podSpec?.nodeSelector, { [nodeLabel]: identity.pool.name });
  const workload = assemble(set, template, identity, {
    labels: { [setLabel]: set.metadata.name ?? '' },
    annotations: { [poolAnnotation]: identity.pool.name },
    selector: template.spec.selector,
    podLabels,
    podSpec: Object.assign({}, podSpec, { nodeSelector }),
  });
  const originOf = (path: Path): Origin => {
    const label = startsWith(path, podLabelsPath) ? path[podLabelsPath.length] : undefined;
    const isCopied = typeof label === 'string' && ownValue(podLabels, label) !== undefined;
    return fromTemplate(template, reserved, isCopied ? ['metadata', 'labels', label] : path);
  };
  return { workload, originOf, reserved };
}
