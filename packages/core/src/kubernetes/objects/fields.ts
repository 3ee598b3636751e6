// What the shapes alone say of the kinds that have no checks of their own.
import type { Shape } from '@yurt-toolkit/schemas';
import { isList, isObject, quote } from '../../model/index.js';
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

/** What the server demands. A schema's `required` is no guide: it has defaulted fields, and lacks others. */
const requiredFields: Readonly<Record<string, readonly string[]>> = {
  ClusterRoleBinding: ['roleRef'],
  CronJob: ['spec'],
  CronJobSpec: ['schedule', 'jobTemplate'],
  CrossVersionObjectReference: ['kind', 'name'],
  CrossVersionObjectReferenceV1: ['kind', 'name'],
  EndpointAddress: ['ip'],
  EndpointPort: ['port'],
  HorizontalPodAutoscaler: ['spec'],
  HorizontalPodAutoscalerSpec: ['scaleTargetRef', 'maxReplicas'],
  HorizontalPodAutoscalerSpecV1: ['scaleTargetRef', 'maxReplicas'],
  HorizontalPodAutoscalerV1: ['spec'],
  HTTPIngressPath: ['pathType', 'backend'],
  HTTPIngressRuleValue: ['paths'],
  Ingress: ['spec'],
  IngressServiceBackend: ['name', 'port'],
  IPBlock: ['cidr'],
  LimitRangeItem: ['type'],
  MetricSpec: ['type'],
  MetricTarget: ['type'],
  NamedRuleWithOperations: ['apiGroups', 'apiVersions', 'operations', 'resources'],
  PersistentVolume: ['spec'],
  PersistentVolumeSpec: ['accessModes', 'capacity'],
  PolicyRule: ['verbs'],
  ResourceMetricSource: ['name', 'target'],
  RoleBinding: ['roleRef'],
  RoleRef: ['kind', 'name'],
  RoleSubject: ['kind', 'name'],
  RuntimeClass: ['handler'],
  ServicePort: ['port'],
  StorageClass: ['provisioner'],
  ValidatingAdmissionPolicy: ['spec'],
  ValidatingAdmissionPolicyBinding: ['spec'],
  ValidatingAdmissionPolicyBindingSpec: ['policyName', 'validationActions'],
  ValidatingAdmissionPolicySpec: ['matchConstraints'],
  Validation: ['expression'],
};

/** Checks choices, amounts, selectors and required fields, in a value that fits its shape. */
export function checkFields(value: unknown, shape: Shape, field: Field): void {
  if (shape.type === 'array' && isList(value)) {
    value.forEach((item, index) => checkFields(item, shape.items, field.at(index)));
  } else if (shape.type === 'map' && isObject(value)) {
    for (const key in value) checkFields(value[key], shape.values, field.at(key));
  } else if (shape.type === 'object' && isObject(value)) {
    if (shape.name === 'LabelSelector') checkLabelSelector(value, field);
    if (checkedElsewhere.has(shape.name)) return;
    for (const key of requiredFields[shape.name] ?? []) {
      if ((value[key] ?? '') === '') field.at(key).missing();
    }
    for (const key in value) {
      const child = key === 'status' ? undefined : shape.fields.get(key);
      if (child) checkFields(value[key], child.shape, field.at(key));
    }
  } else if (shape.type === 'string' && shape.enum && typeof value === 'string') {
    checkChoiceOrEmpty(value, field, shape.enum);
  } else if (shape.type === 'quantity' && typeof value === 'string' && !parseQuantity(value)) {
    const message = `${quote(value)} is not a quantity. Write an amount such as 500m or 256Mi.`;
    field.report('invalid-quantity', message);
  }
}
