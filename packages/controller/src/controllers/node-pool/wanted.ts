import { convert } from '@yurt-toolkit/core/kinds';
import { checkAnnotations, checkLabels, checkTaints, Field } from '@yurt-toolkit/core/kubernetes';
import { type LiveObject, without } from '@yurt-toolkit/core/live';
import {
  desiredPoolLabel,
  type Finding,
  hostNetworkKey,
  nodeLabel,
  type Report,
  valueAt,
} from '@yurt-toolkit/core/model';
import type { KindDefinition, Target } from '@yurt-toolkit/schemas';
import { readResource } from '../shared/index.js';
import { type Attributes, recordAnnotation } from './attributes.js';

export type Wanted =
  | { readonly attributes: Attributes; readonly faults?: undefined }
  | { readonly attributes?: undefined; readonly faults: readonly Finding[] };

/** What a pool's nodes should carry, or why the API server would refuse it on every one of them. */
export function wantedAttributes(
  live: LiveObject,
  definition: KindDefinition,
  target: Target,
): Wanted {
  const { resource, faults: unreadable } = readResource<'NodePool'>(live, definition, target);
  if (resource === undefined) return { faults: unreadable };
  const { labels = {}, annotations = {}, taints = [] } = resource.spec ?? {};

  const faults: Finding[] = [];
  const report: Report = (finding) => faults.push(finding);
  const field = Field.of(['spec'], report);
  checkLabels(labels, field.at('labels'));
  checkAnnotations(annotations, field.at('annotations'));
  checkTaints(taints, field.at('taints'));
  if (faults.length > 0) return { faults };

  const newest = convert(resource, 'apps.openyurt.io/v1beta2');
  const onHostNetwork = valueAt(newest, ['spec', 'hostNetwork']) === true;
  return {
    attributes: {
      labels: {
        // A pool that set these would move its nodes out of itself.
        ...without(labels, [nodeLabel, desiredPoolLabel]),
        ...(onHostNetwork && { [hostNetworkKey]: 'true' }),
      },
      annotations: without(annotations, [recordAnnotation]),
      taints,
    },
  };
}
