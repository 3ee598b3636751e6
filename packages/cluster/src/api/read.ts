// Readers for the unchecked parts of a live object. A value of another type counts as absent.
import { isList, isObject, type Path, valueAt } from '@yurt-toolkit/core/model';

export function textAt(root: unknown, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(root: unknown, path: Path): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function listAt(root: unknown, path: Path): readonly unknown[] {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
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
