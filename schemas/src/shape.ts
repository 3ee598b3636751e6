import type { KubernetesMinor, Range, Release } from './releases/versions.js';

/** The structure of a value. Validators, types, CRDs and completions all derive from shapes. */
export type Shape = ObjectShape | ArrayShape | MapShape | ScalarShape | AnyShape;

export interface ObjectShape {
  readonly type: 'object';
  /** The name of its TypeScript type, such as `PodSpec`. */
  readonly name: string;
  /**
   * `openyurt` objects are checked against a CRD. `kubernetes` objects are decoded by Go, which
   * reads an absent field as its zero value, so their `required` and `enum` are only hints.
   */
  readonly owner: 'openyurt' | 'kubernetes';
  readonly fields: ReadonlyMap<string, Field>;
}

export interface ArrayShape {
  readonly type: 'array';
  readonly items: Shape;
}

export interface MapShape {
  readonly type: 'map';
  readonly values: Shape;
}

export interface ScalarShape {
  readonly type: 'string' | 'integer' | 'number' | 'boolean' | 'int-or-string' | 'quantity';
  readonly format?: 'int32' | 'int64' | 'date-time';
  /** The only values that a CRD accepts; under a `kubernetes` object, the known values. */
  readonly enum?: readonly string[];
  /** Values worth offering where the CRD accepts any string. Rules judge these. */
  readonly suggestions?: readonly string[];
  readonly pattern?: string;
  readonly maxLength?: number;
  readonly minLength?: number;
  readonly minimum?: number;
}

/** Content that no schema describes, such as a patch. */
export interface AnyShape {
  readonly type: 'any';
  readonly objectOnly?: boolean;
}

export interface Field {
  readonly shape: Shape;
  /** Absent on Kubernetes' fields, whose text is added when the product is built. */
  readonly description?: string;
  /** A range means that only those releases require the field. Ask `isRequired`. */
  readonly required?: boolean | Range<Release>;
  /** Narrows `required` to these Kubernetes versions. */
  readonly requiredByKubernetes?: Range<KubernetesMinor>;
  /** The OpenYurt releases that have the field; absent means all that serve its kind. */
  readonly releases?: Range<Release>;
  /** A field of this product's own CRDs, which no OpenYurt release has. */
  readonly embeddedOnly?: boolean;
  /** The Kubernetes versions that have the field; absent means all. */
  readonly kubernetes?: Range<KubernetesMinor>;
  /** For documentation. The core's defaults are what fills a field in. */
  readonly default?: string | number | boolean;
  /** How a strategic merge patch treats the field: `merge`, `retainKeys`, `replace` or a list. */
  readonly patchStrategy?: string;
  readonly mergeKey?: string;
}
