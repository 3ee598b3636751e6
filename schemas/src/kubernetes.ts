import * as build from './build.js';
import { fieldsAsJson, kindsAsJson, type KubernetesTypeName } from './generated/kubernetes.js';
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

const scalars: Readonly<Record<string, Shape>> = {
  string: build.string,
  byte: build.string,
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
  return Object.keys(fieldsAsJson) as KubernetesTypeName[];
}

export function kubernetesShape(name: KubernetesTypeName): ObjectShape {
  let shape = shapes.get(name);
  if (shape === undefined) {
    shape = new build.LazyObject(name, 'kubernetes', () => fieldsOf(name));
    shapes.set(name, shape);
  }
  return shape;
}

/** One API version of one of Kubernetes' own kinds, with the versions of Kubernetes that serve it. */
export interface KubernetesKind extends Range<KubernetesMinor> {
  readonly apiVersion: string;
  readonly kind: string;
  /** Absent for an alpha or beta version, whose fields we do not know. */
  readonly type?: KubernetesTypeName;
}

let kinds: readonly KubernetesKind[] | undefined;

export function kubernetesKinds(): readonly KubernetesKind[] {
  if (kinds) return kinds;
  const records = JSON.parse(kindsAsJson()) as Record<string, Partial<KubernetesKind>>;
  return (kinds = Object.entries(records).map(([key, record]) => {
    const [apiVersion = '', kind = ''] = key.split(' ');
    return { ...record, apiVersion, kind };
  }));
}

export function findKubernetesKind(apiVersion: unknown, kind: unknown): KubernetesKind | undefined {
  return kubernetesKinds().find((one) => one.kind === kind && one.apiVersion === apiVersion);
}

function fieldsOf(name: KubernetesTypeName): [string, Field][] {
  const records = JSON.parse(fieldsAsJson[name]()) as Record<string, FieldRecord>;
  return Object.entries(records).map(([key, record]) => [key, fieldOf(record)]);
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

function spellOutObject(original: ObjectShape): ObjectShape {
  return new build.LazyObject(original.name, 'openyurt', () =>
    [...original.fields].map(([key, { shape, required }]) => [
      key,
      { shape: spellOut(shape), required },
    ]),
  );
}

function spellOut(shape: Shape): Shape {
  if (shape.type === 'object') return spellOutObject(shape);
  if (shape.type === 'array') return build.listOf(spellOut(shape.items));
  return shape.type === 'string' && shape.enum ? build.usually(...shape.enum) : shape;
}
