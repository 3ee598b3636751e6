import {
  type Field,
  hasField,
  isRequired,
  type ObjectShape,
  type Range,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import { descriptionOf } from '@yurt-toolkit/schemas/descriptions';
import { elementOf } from './navigate.js';

export interface FieldDescription {
  readonly name: string;
  /** In kubectl's notation, such as `[]Container` or `map[string]string`. */
  readonly type: string;
  /** Plain text with code in backticks. It is empty for fields that Kubernetes has dropped. */
  readonly description: string;
  /** Whether the target requires the field. */
  readonly required: boolean;
  /** Whether the target has the field. */
  readonly available: boolean;
  readonly default?: string | number | boolean;
  /** The values that mean something. It is empty where any will do. */
  readonly values: readonly string[];
  /** Which versions have the field, such as `Kubernetes 1.25 and later`; absent means all. */
  readonly availability?: string;
}

export type Limits = Pick<Field, 'releases' | 'kubernetes' | 'embeddedOnly'>;

export function describeField(
  parent: ObjectShape,
  name: string,
  target: Target,
): FieldDescription | undefined {
  const field = parent.fields.get(name);
  if (field === undefined) return undefined;
  return {
    name,
    type: typeName(field.shape),
    description: descriptionOf(parent, name) ?? '',
    required: isRequired(field, target),
    available: hasField(field, target),
    default: field.default,
    values: valuesOf(field.shape),
    availability: availabilityOf(field),
  };
}

export function availabilityOf({ releases, kubernetes, embeddedOnly }: Limits): string | undefined {
  const phrases = [
    embeddedOnly && "yurt-toolkit's own CRDs only",
    releases && `OpenYurt ${rangeInWords(releases, String)}`,
    kubernetes && `Kubernetes ${rangeInWords(kubernetes, (minor) => `1.${minor}`)}`,
  ].filter(Boolean);
  return phrases.length > 0 ? phrases.join('; ') : undefined;
}

function rangeInWords<T>({ since, until }: Range<T>, show: (version: T) => string): string {
  if (since === undefined) return until === undefined ? 'of any version' : `up to ${show(until)}`;
  if (until === undefined) return `${show(since)} and later`;
  return since === until ? `${show(since)} only` : `${show(since)} to ${show(until)}`;
}

function valuesOf(shape: Shape): readonly string[] {
  const element = elementOf(shape);
  return element.type === 'string' ? (element.enum ?? element.suggestions ?? []) : [];
}

function typeName(shape: Shape): string {
  switch (shape.type) {
    case 'object':
      return shape.name;
    case 'array':
      return `[]${typeName(shape.items)}`;
    case 'map':
      return `map[string]${typeName(shape.values)}`;
    case 'any':
      return shape.objectOnly ? 'object' : 'any';
    case 'int-or-string':
      return 'integer or string';
    default:
      return shape.format === 'date-time' ? 'date-time' : shape.type;
  }
}
