import type { ObjectShape, Shape } from '@yurt-toolkit/schemas';

/** The parts of a resource that CRDs leave undescribed, so that only Go's decoder reads them. */
const undescribed = new Set(['ObjectMeta', 'DeploymentSpec', 'StatefulSetSpec', 'PodTemplateSpec']);

/**
 * Whether Go decides what a null means below this object. Go reads a null in a list or map as a
 * zero value, whereas a CRD prunes it from a map and refuses it in a list.
 */
export function startsGoDecoding(shape: ObjectShape, isRoot: boolean): boolean {
  return shape.owner === 'kubernetes' && (isRoot || undescribed.has(shape.name));
}

export function zeroValue(shape: Shape): unknown {
  switch (shape.type) {
    case 'any':
      return null;
    case 'object':
    case 'map':
      return {};
    case 'array':
      return [];
    case 'string':
      return '';
    case 'quantity':
      return '0';
    case 'boolean':
      return false;
    default:
      return 0;
  }
}
