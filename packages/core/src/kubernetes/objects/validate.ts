import {
  type CronJob,
  type DaemonSet,
  type HorizontalPodAutoscaler,
  type Job,
  type JobSpec,
  type ObjectMeta,
  type ObjectShape,
  type PersistentVolumeClaim,
  type Pod,
  type Target,
} from '@yurt-toolkit/schemas';
import { type Finding, formatPath, quote, type Report } from '../../model/index.js';
import { checkRange, checkRequiredChoice, largestInt32 } from '../field-checks.js';
import { Field } from '../field.js';
import { checkObjectMeta } from '../metadata.js';
import { checkDnsLabel } from '../names.js';
import { checkLonePod } from '../pod/template.js';
import { checkClaimSpec } from '../volumes/claims.js';
import { validateWorkload } from '../workload/workload.js';
import { checkConfigMap, checkSecret } from './data.js';
import { checkFields } from './fields.js';
import { checkService } from './service.js';

/** One of Kubernetes' own objects that fits its shape. */
export interface KubernetesObject {
  readonly kind?: string;
  readonly metadata?: ObjectMeta;
}

/** Their names may have colons or capitals. */
const withFreeNames = /Role|^CSIDriver$|^PodDisruptionBudget$/;

const checksByKind: Readonly<Record<string, (object: never, root: Field) => void>> = {
  ConfigMap: checkConfigMap,
  Secret: checkSecret,
  Service: checkService,
  HorizontalPodAutoscaler: checkAutoscaler,
  PersistentVolumeClaim: ({ spec }: PersistentVolumeClaim, root) =>
    checkClaimSpec(spec, root.at('spec')),
  Job: ({ spec }: Job, root) => checkJobSpec(spec, root.at('spec')),
  CronJob: ({ spec }: CronJob, root) => {
    if (!spec?.jobTemplate) return;
    checkJobSpec(spec.jobTemplate.spec, root.at('spec', 'jobTemplate', 'spec'));
  },
  Pod: (pod: Pod, root) => {
    // One that was exported holds what only the server may write.
    if (!pod.metadata?.uid) checkLonePod(pod, root);
  },
};

/** Judges an object as the API server would. What only some kinds require is not all checked. */
export function validateObject(
  object: KubernetesObject,
  shape: ObjectShape,
  target: Target,
  report: Report,
): void {
  // The checks overlap, and the first is the one that knows the kind.
  const judged = new Set<string>();
  const once = (finding: Finding): void => {
    const key = formatPath(finding.path);
    if (!judged.has(key)) report(finding);
    judged.add(key);
  };
  const { kind = '' } = object;
  const options = { kubernetes: target.kubernetes };
  const root = Field.of([], once, options);
  if (kind === 'Deployment' || kind === 'StatefulSet') {
    validateWorkload(object, options, once);
  } else if (kind === 'DaemonSet' || kind === 'ReplicaSet') {
    // They are judged as a Deployment is, but have no deadline.
    const spec = { ...(object as DaemonSet).spec, progressDeadlineSeconds: largestInt32 };
    validateWorkload({ ...object, spec }, options, once);
  } else {
    checkMetadata(object, root.at('metadata'));
    checksByKind[kind]?.(object as never, root);
  }
  checkFields(object, shape, root);
}

function checkMetadata({ kind = '', metadata }: KubernetesObject, field: Field): void {
  const { name, generateName, ...others } = metadata ?? {};
  // The server makes up a name for a LimitRange.
  if (!name && !generateName && kind !== 'LimitRange') field.at('name').missing();
  if (name && (kind === 'Namespace' || kind === 'Service')) checkDnsLabel(name, field.at('name'));
  checkObjectMeta(withFreeNames.test(kind) ? others : metadata, field);
}

function checkJobSpec(spec: JobSpec | undefined, field: Field): void {
  if (spec?.template === undefined) {
    field.at('template').missing('Describe the pods to create.');
    return;
  }
  const template = field.at('template');
  if (spec.template.spec) {
    const policy = template.at('spec', 'restartPolicy');
    checkRequiredChoice(spec.template.spec.restartPolicy, policy, ['OnFailure', 'Never']);
  }
  checkLonePod(spec.template, template);
}

function checkAutoscaler({ spec }: HorizontalPodAutoscaler, root: Field): void {
  const { minReplicas = 1, maxReplicas } = spec ?? {};
  const field = root.at('spec', 'maxReplicas');
  if (checkRange(maxReplicas, field, 1) && maxReplicas !== undefined && maxReplicas < minReplicas) {
    const message = `${quote(field.key)} is less than "minReplicas". Use ${minReplicas} or more.`;
    field.report('out-of-range', message);
  }
}
