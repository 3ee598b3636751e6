// What the shapes alone say of the kinds that have no checks of their own.
import { isRequired, type Shape, type Target } from '@yurt-toolkit/schemas';
import { isList, isObject, ownValue, quote } from '../../model/index.js';
import { checkChoiceOrEmpty } from '../field-checks.js';
import type { Field } from '../field.js';
import { parseQuantity } from '../quantity.js';
import { checkLabelSelector } from '../selectors.js';

const checkedElsewhere = new Set([
  'DeploymentSpec',
  'ObjectMeta',
  'PersistentVolumeClaimSpec',
  'PodSpec',
  'StatefulSetSpec',
]);

/** Many fields that a schema calls required have a default. Those of these types have none. */
const withRequiredFields = new Set([
  'ClusterRoleBinding',
  'CronJobSpec',
  'CrossVersionObjectReference',
  'CrossVersionObjectReferenceV1',
  'HorizontalPodAutoscalerSpec',
  'HorizontalPodAutoscalerSpecV1',
  'HTTPIngressPath',
  'HTTPIngressRuleValue',
  'IngressServiceBackend',
  'JobSpec',
  'MetricSpec',
  'MetricTarget',
  'PolicyRule',
  'ResourceMetricSource',
  'RoleBinding',
  'RoleSubject',
  'RuntimeClass',
  'ServicePort',
  'StorageClass',
  'Validation',
]);

/** Checks choices, amounts, selectors and required fields, in a value that fits its shape. */
export function checkFields(value: unknown, shape: Shape, field: Field, target: Target): void {
  if (shape.type === 'array' && isList(value)) {
    value.forEach((item, index) => checkFields(item, shape.items, field.at(index), target));
  } else if (shape.type === 'map' && isObject(value)) {
    for (const key in value) checkFields(value[key], shape.values, field.at(key), target);
  } else if (shape.type === 'object' && isObject(value)) {
    if (shape.name === 'LabelSelector') checkLabelSelector(value, field);
    if (checkedElsewhere.has(shape.name)) return;
    for (const [key, child] of shape.fields) {
      const written = ownValue(value, key);
      if (written !== undefined) {
        if (key !== 'status') checkFields(written, child.shape, field.at(key), target);
      } else if (withRequiredFields.has(shape.name) && isRequired(child, target)) {
        field.at(key).missing('Add it.');
      }
    }
  } else if (shape.type === 'string' && shape.enum && typeof value === 'string') {
    checkChoiceOrEmpty(value, field, shape.enum);
  } else if (shape.type === 'quantity' && typeof value === 'string' && !parseQuantity(value)) {
    const message = `${quote(value)} is not a quantity. Write an amount such as 500m or 256Mi.`;
    field.report('invalid-quantity', message);
  }
}
