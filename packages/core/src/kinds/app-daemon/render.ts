import type { PodSpec, YurtAppDaemonV1alpha1 } from '@yurt-toolkit/schemas';
import { requiredAffinityPath, withValue } from '../../kubernetes/index.js';
import { type Path, startsWith } from '../../model/index.js';
import { fromOuterSelector } from '../app-set/render-topology.js';
import {
  alwaysReserved,
  assemble,
  type BaseWorkload,
  fromController,
  fromTemplate,
  type WorkloadIdentity,
} from '../shared/render/base-workload.js';
import { nodeSelectorPath, podSpecPath, wellKnownKeys } from '../shared/render/keys.js';
import type { Pool } from '../shared/render/pools.js';
import type { Origin } from '../shared/render/rendering.js';
import type { Template } from '../shared/render/resource.js';

const { nodeLabel, poolAnnotation } = wellKnownKeys;

const reserved = [...alwaysReserved, ['metadata', 'annotations', poolAnnotation], nodeSelectorPath];

/** A YurtAppDaemon replaces the pods' own placement with the pool's, and tolerates its taints. */
export function baseOfDaemon(
  daemon: YurtAppDaemonV1alpha1,
  template: Template,
  identity: WorkloadIdentity,
): BaseWorkload {
  const selector = daemon.spec?.selector;
  const written = template.spec.template?.spec ?? {};
  const workload = assemble(daemon, template, identity, {
    labels: selector?.matchLabels,
    annotations: { [poolAnnotation]: identity.pool.name },
    selector,
    podSpec: placedIn(identity.pool, written),
  });
  const originOf = (path: Path): Origin => {
    const isToleration = startsWith(path, [...podSpecPath, 'tolerations']);
    if (isToleration && Number(path[4]) >= (written.tolerations?.length ?? 0))
      return fromController;
    return fromOuterSelector(selector, path) ?? fromTemplate(template, reserved, path);
  };
  return { workload, originOf, reserved };
}

function placedIn({ name, taints }: Pool, written: PodSpec): PodSpec {
  const podSpec: PodSpec = { ...written, nodeSelector: { [nodeLabel]: name } };
  if (taints.length > 0) {
    const added = taints.map(({ key, effect }) => ({ key, operator: 'Exists', effect }));
    podSpec.tolerations = [...(written.tolerations ?? []), ...added];
  }
  if (written.affinity?.nodeAffinity === undefined) return podSpec;
  return withValue(podSpec, requiredAffinityPath, undefined);
}
