import type { PlacedObject } from '@yurt-toolkit/core/engine';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Path } from '@yurt-toolkit/core/model';
import { type ApiResource, groupOf, type ObjectKey } from '../api/objects.js';
import type { Address } from '../facts/live-objects.js';

export const fieldManager = 'kubectl-yurt';
export const namePath = ['metadata', 'name'];

export interface Payload {
  readonly metadata: ObjectKey;
  readonly [field: string]: unknown;
}

/** One object of the input, ready to be sent. */
export interface Prepared extends Address {
  readonly source: PlacedObject;
  readonly payload: Payload;
}

export interface Step extends Prepared {
  readonly live: LiveObject | undefined;
  /** The version of the stored object that the manifest was made from, if that must still hold. */
  readonly resourceVersion: string | undefined;
  /** The stored object is just as applying this would leave it. */
  readonly isSettled: boolean;
  /** Its namespace or CRD is made by an earlier step, so a dry run cannot reach it. */
  readonly awaitsInput: boolean;
}

/** Something to say about an object of the input, at a path in it as it was written. */
export interface Remark {
  readonly source: PlacedObject;
  readonly severity: 'error' | 'warning' | 'info';
  readonly rule: string;
  readonly path: Path;
  readonly message: string;
}

export function errorAt(source: PlacedObject, rule: string, path: Path, message: string): Remark {
  return { source, severity: 'error', rule, path, message };
}

/** As kubectl names an object: `deployment.apps/web`. */
export function displayName(
  { apiVersion, kind }: Pick<ApiResource, 'apiVersion' | 'kind'>,
  name = '',
): string {
  const group = groupOf(apiVersion);
  return `${kind.toLowerCase()}${group && `.${group}`}/${name}`;
}

/** With its namespace: `deployment.apps/web in default`. */
export function fullName({ resource, name, namespace }: Address): string {
  return displayName(resource, name) + (namespace === undefined ? '' : ` in ${namespace}`);
}
