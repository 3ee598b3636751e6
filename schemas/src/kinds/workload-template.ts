// What YurtAppSet, UnitedDeployment and YurtAppDaemon share.
import {
  anyValue,
  type Fields,
  int32,
  listOf,
  object,
  oneOf,
  optional,
  required,
  string,
  usually,
} from '../build.js';
import type { PrinterColumn } from '../definition.js';
import { kubernetesShape } from '../kubernetes.js';
import type { Field, ObjectShape } from '../shape.js';
import { column, labelSelector, observedGeneration } from './common.js';

function template(kind: 'Deployment' | 'StatefulSet'): Field {
  const shape = object(`${kind}Template`, {
    metadata: optional(
      kubernetesShape('ObjectMeta'),
      `Labels and annotations for each ${kind}. The controller chooses the name and the namespace.`,
    ),
    spec: required(
      kubernetesShape(`${kind}Spec`),
      `An ordinary ${kind} spec. The controller adds the labels and the placement that tie each copy to its pool.`,
    ),
  });
  return optional(shape, `Runs one ${kind} in each pool.`);
}

export const workloadTemplate: ObjectShape = object('WorkloadTemplate', {
  deploymentTemplate: template('Deployment'),
  statefulSetTemplate: template('StatefulSet'),
});

export const workloadTemplateText =
  'The workload that each pool gets a copy of. Give exactly one of `deploymentTemplate` and `statefulSetTemplate`.';

export const workloadSelector: Field = required(
  labelSelector,
  "Labels that identify this resource's workloads and pods. It must match the template's `metadata.labels` and its pod labels, replaces the template's own selector, and cannot change later.",
);

export const revisionHistoryLimit: Field = optional(
  int32,
  'How many ControllerRevisions, the records of earlier templates, to keep.',
  { default: 10 },
);

/** One operation of an RFC 6902 patch, in which `placeholder` stands for the pool's name. */
export function jsonPatch(name: string, placeholder: string): ObjectShape {
  return object(name, {
    operation: required(
      oneOf('add', 'remove', 'replace'),
      'What to do at `path`. JSON Patch calls this `op`.',
    ),
    path: required(
      string,
      'A JSON Pointer into the whole workload, such as `/spec/template/spec/containers/0/image`. A final `-` appends to a list. Within a key, write `/` as `~1` and `~` as `~0`.',
    ),
    value: optional(
      anyValue,
      `What \`add\` or \`replace\` puts at \`path\`. Each \`${placeholder}\` in it becomes the pool's name.`,
    ),
  });
}

export const revisionStatus: Fields = {
  observedGeneration,
  currentRevision: required(
    string,
    'The name of the ControllerRevision that records the template.',
  ),
  collisionCount: optional(
    int32,
    'How often a revision name was already taken. It is hashed into the next name.',
  ),
};

export const templateType: Field = required(
  usually('Deployment', 'StatefulSet'),
  'The kind of workload that the template describes.',
);

const workloadSummary = object('WorkloadSummary', {
  workloadName: required(string, 'The name of the Deployment or StatefulSet.'),
  replicas: required(int32, 'How many pods it has.'),
  readyReplicas: required(int32, 'How many of its pods are ready.'),
  availableCondition: required(string, 'The status of its `Available` condition.'),
});

const sinceOverriders = { releases: { since: '1.4' } } as const;

/** Status fields that came with YurtAppOverrider. */
export const overriderStatus: Fields = {
  overriderRef: optional(
    string,
    'The name of the YurtAppOverrider that adjusts this resource.',
    sinceOverriders,
  ),
  workloadSummary: optional(
    listOf(workloadSummary),
    'The health of each workload.',
    sinceOverriders,
  ),
};

export const templateColumn: PrinterColumn = column(
  'WorkloadTemplate',
  'string',
  '.status.templateType',
);

export const overriderColumn: PrinterColumn = column(
  'OverriderRef',
  'string',
  '.status.overriderRef',
  sinceOverriders,
);
