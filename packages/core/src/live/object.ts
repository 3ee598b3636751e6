import { isObject, listAt, textAt } from '../model/index.js';

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface ManagedFieldsEntry {
  readonly manager?: string;
  readonly operation?: string;
  readonly apiVersion?: string;
  readonly subresource?: string;
  readonly time?: string;
  readonly fieldsType?: string;
  readonly fieldsV1?: FieldSet;
}

/** A tree of steps such as `f:spec` and `k:{"name":"app"}`, in which `.` means the node itself. */
export interface FieldSet {
  readonly [step: string]: FieldSet;
}

export interface LiveMetadata {
  readonly name: string;
  readonly namespace?: string;
  readonly uid: string;
  readonly resourceVersion: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFieldsEntry[];
}

/** An object as the server gave it. The server vouches for `metadata`; the rest is unchecked. */
export interface LiveObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: LiveMetadata;
  readonly [field: string]: unknown;
}

/** The fields of a map, and none for any other value. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
}

export function conditionsOf(object: unknown): Condition[] {
  return listAt(object, ['status', 'conditions']).map((condition) => ({
    type: textAt(condition, ['type']) ?? '',
    status: textAt(condition, ['status']) ?? '',
    reason: textAt(condition, ['reason']) ?? '',
    message: textAt(condition, ['message']) ?? '',
  }));
}

export function hasCondition(object: unknown, wanted: string): boolean {
  return conditionsOf(object).some(({ type, status }) => type === wanted && status === 'True');
}
