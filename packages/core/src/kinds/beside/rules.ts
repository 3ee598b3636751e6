import type { ObjectShape } from '@yurt-toolkit/schemas';
import { type KubernetesObject, validateObject } from '../../kubernetes/index.js';
import type { Context } from '../shared/rule.js';
import { checkScaleTarget } from './rules-autoscaler.js';
import { checkSelection } from './rules-service.js';

/** Judges one of Kubernetes' own objects, by itself and by the sets beside it. */
export function checkKubernetesObject(
  object: KubernetesObject,
  shape: ObjectShape,
  context: Context,
): void {
  validateObject(object, shape, context.target, context.report);
  const namespace = object.metadata?.namespace || context.settings?.namespace || 'default';
  if (object.kind === 'Service') checkSelection(object, namespace, context);
  if (object.kind === 'HorizontalPodAutoscaler') checkScaleTarget(object, namespace, context);
}
