import { dateTime, int64, listOf, object, optional, string, usually } from '../build.js';
import type { KindDefinition, PrinterColumn } from '../definition.js';
import { spelledOut } from '../kubernetes.js';
import type { Field, ObjectShape } from '../shape.js';

export const labelSelector: ObjectShape = spelledOut('LabelSelector');

/** Most kinds left `kubectl get all` for `kubectl get yurt` in 1.7. */
export const usualCategories: KindDefinition['categories'] = {
  all: { until: '1.6' },
  yurt: { since: '1.7' },
};

export function column(
  name: string,
  type: PrinterColumn['type'],
  jsonPath: string,
  options?: Pick<PrinterColumn, 'priority' | 'releases'>,
): PrinterColumn {
  return { name, type, jsonPath, ...options };
}

export function ageColumn(name: 'AGE' | 'Age'): PrinterColumn {
  return column(name, 'date', '.metadata.creationTimestamp');
}

const condition = object('StatusCondition', {
  type: optional(string, 'Which aspect of the resource this condition reports on.'),
  status: optional(usually('True', 'False', 'Unknown'), 'Whether the condition holds.'),
  reason: optional(string, 'The cause of the last change, as one CamelCase word for scripts.'),
  message: optional(string, 'The cause of the last change, for people.'),
  lastTransitionTime: optional(dateTime, 'When the condition last changed.'),
});

export function conditions(description: string): Field {
  return optional(listOf(condition), description);
}

/** For the kinds whose health the embedded controller reports. */
export function healthConditions(upstreamTypes: string): Field {
  return conditions(
    `${upstreamTypes} The embedded controller adds \`Ready\`, \`Reconciling\` and \`Stalled\`, of which one is true.`,
  );
}

export function status(shape: ObjectShape): Field {
  return optional(
    shape,
    'What the controller last saw. Leave it out of manifests: the server ignores it there.',
  );
}

export const observedGeneration: Field = optional(
  int64,
  'The `metadata.generation` that this status describes. A lower number means that the controller has yet to act on the last edit.',
);
