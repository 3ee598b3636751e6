// What a resource's ControllerRevisions hold, in the form in which a person would write it.
import { findDefinition, type Shape } from '@yurt-toolkit/schemas';
import { isBetaSet, type WorkloadResource } from '../kinds/index.js';
import { childShape } from '../kubernetes/index.js';
import { goField } from '../kubernetes/patch/go-encoding.js';
import { deepEqual, isList, isObject, numberAt, textAt, valueAt } from '../model/index.js';
import { mapValues } from '../schema/index.js';
import type { LiveObject } from './object.js';

export function revisionNumber(revision: LiveObject | undefined): number {
  return numberAt(revision, ['revision']) ?? 0;
}

/** The field of the spec that revisions record. A v1alpha1 set's pools are not in it. */
export function revisedField(written: WorkloadResource): 'workload' | 'workloadTemplate' {
  return isBetaSet(written) ? 'workload' : 'workloadTemplate';
}

/** Unchecked. Undefined if the revision was made of another API version of the resource. */
export function revisionContent(revision: LiveObject, written: WorkloadResource): unknown {
  const path = ['spec', revisedField(written)];
  const content = valueAt(revision, ['data', ...path]);
  if (!isObject(content)) return undefined;
  const root = findDefinition(written.apiVersion, written.kind)?.shape;
  const shape = path.reduce<Shape | undefined>(childShape, root);
  return withoutZeroValues(withoutNulls({ ...content, $patch: null }), shape);
}

/** Go writes some fields, such as `strategy: {}`, although they were left out. */
function withoutZeroValues(value: unknown, shape: Shape | undefined): unknown {
  if (isList(value)) return value.map((item) => withoutZeroValues(item, childShape(shape, 0)));
  if (!isObject(value) || shape?.type !== 'object') return value;
  return mapValues(value, (inner, key) => {
    const written = withoutZeroValues(inner, childShape(shape, key));
    const zero = key === 'metadata' ? {} : goField(shape, key, undefined);
    return deepEqual(written, zero) ? undefined : written;
  });
}

/** Go writes `null` for what was left out. Inside a patch's value, its author did. */
function withoutNulls(value: unknown): unknown {
  if (isList(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  return mapValues(
    value,
    (inner, key) => (key === 'value' ? inner : withoutNulls(inner)) ?? undefined,
  );
}

export interface FieldChange {
  /** Such as `workloadTemplate.deploymentTemplate.spec.template.spec.containers[web].image`. */
  readonly field: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** The fields in which two contents differ. Items of a list are matched by name, and tweaks by their first pool. */
export function changesBetween(before: unknown, after: unknown, field = ''): FieldChange[] {
  if (deepEqual(before, after)) return [];
  // What a new tweak sets lies too deep to be read in one value.
  if (before === undefined && field.includes('.workloadTweaks') && isNested(after)) {
    const members = [...membersOf(after)].filter(([, member]) => !isNamedBy(field, member));
    return members.flatMap(([step, member]) => changesBetween(undefined, member, field + step));
  }
  const isAlike = (isList(before) && isList(after)) || (isObject(before) && isObject(after));
  if (!isAlike) return [{ field: field.replace(/^\./, ''), before, after }];
  const [old, next] = [membersOf(before), membersOf(after)];
  const changes = [...new Set([...old.keys(), ...next.keys()])].flatMap((step) =>
    changesBetween(old.get(step), next.get(step), field + step),
  );
  // Only the order of named items differs.
  return changes.length > 0 ? changes : [{ field: field.replace(/^\./, ''), before, after }];
}

function isNested(value: unknown): value is object {
  return isList(value) ? value.some(isObject) : isObject(value) && Object.keys(value).length > 0;
}

/** Whether the path says it already, as a name or as the only pool. */
function isNamedBy(field: string, member: unknown): boolean {
  const name = isList(member) && member.length === 1 ? member[0] : member;
  return typeof name === 'string' && field.endsWith(`[${name}]`);
}

function nameOf(item: unknown): string | undefined {
  return textAt(item, ['name']) ?? textAt(item, ['pools', 0]);
}

function membersOf(value: object): Map<string, unknown> {
  if (!isList(value)) {
    return new Map(Object.entries(value).map(([key, inner]) => [`.${key}`, inner]));
  }
  const byName = new Map(value.map((item, index) => [`[${nameOf(item) ?? index}]`, item]));
  return byName.size === value.length
    ? byName
    : new Map(value.map((item, index) => [`[${index}]`, item]));
}
