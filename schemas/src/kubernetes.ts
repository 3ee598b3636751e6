import records from '../kubernetes/types.json' with { type: 'json' };
import * as build from './build.js';
import type { KubernetesMinor, Range } from './releases/versions.js';
import type { Field, ObjectShape, Shape } from './shape.js';

/** One line of `kubernetes/types.json`. A version range counts only where its type exists. */
export interface FieldRecord extends Range<KubernetesMinor> {
  /** A key of `scalars`, or the name of another type. */
  readonly type: string;
  readonly in?: 'list' | 'map';
  readonly required?: true | Range<KubernetesMinor>;
  readonly enum?: readonly string[];
  readonly patchStrategy?: string;
  readonly mergeKey?: string;
}

export type KubernetesTypeName = keyof typeof records;

const types = records as Record<KubernetesTypeName, Record<string, FieldRecord>>;

const scalars: Readonly<Record<string, Shape>> = {
  string: build.string,
  boolean: build.boolean,
  int32: build.int32,
  int64: build.int64,
  'date-time': build.dateTime,
  'int-or-string': build.intOrString,
  quantity: { type: 'quantity' },
  object: build.anyObject,
};

const shapes = new Map<string, ObjectShape>();

export function kubernetesTypeNames(): KubernetesTypeName[] {
  return Object.keys(types) as KubernetesTypeName[];
}

/** Fields are built on first use: most runs need few types, and a clean file needs none. */
export function kubernetesShape(name: KubernetesTypeName): ObjectShape {
  const known = shapes.get(name);
  if (known) return known;
  let fields: Map<string, Field> | undefined;
  const shape: ObjectShape = {
    type: 'object',
    name,
    owner: 'kubernetes',
    get fields() {
      return (fields ??= new Map(
        Object.entries(types[name]).map(([key, record]) => [key, fieldOf(record)]),
      ));
    },
  };
  shapes.set(name, shape);
  return shape;
}

function fieldOf(record: FieldRecord): Field {
  const { since, until, required, patchStrategy, mergeKey } = record;
  return {
    shape: shapeOf(record),
    required: required !== undefined,
    requiredByKubernetes: required === true ? undefined : required,
    kubernetes: (since ?? until) === undefined ? undefined : { since, until },
    patchStrategy,
    mergeKey,
  };
}

function shapeOf(record: FieldRecord): Shape {
  const element = record.enum
    ? build.oneOf(...record.enum)
    : (scalars[record.type] ?? kubernetesShape(record.type as KubernetesTypeName));
  if (record.in === 'list') return build.listOf(element);
  return record.in === 'map' ? build.mapOf(element) : element;
}

/**
 * A Kubernetes type as OpenYurt's CRDs spell it out: the server enforces its required fields, but
 * accepts any string for its enums. It keeps its name, and so its TypeScript type and its text.
 */
export function spelledOut(name: KubernetesTypeName): ObjectShape {
  return spellOutObject(kubernetesShape(name));
}

function spellOutObject({ name, fields }: ObjectShape): ObjectShape {
  const entries = [...fields].map(([key, { shape, required }]): [string, Field] => [
    key,
    { shape: spellOut(shape), required },
  ]);
  return { type: 'object', name, owner: 'openyurt', fields: new Map(entries) };
}

function spellOut(shape: Shape): Shape {
  if (shape.type === 'object') return spellOutObject(shape);
  if (shape.type === 'array') return build.listOf(spellOut(shape.items));
  return shape.type === 'string' && shape.enum ? build.usually(...shape.enum) : shape;
}
