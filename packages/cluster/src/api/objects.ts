import type { LiveObject } from '@yurt-toolkit/core/live';
import { isObject, quote, UserError } from '@yurt-toolkit/core/model';

/** Where a kind lives in the API. A `KindDefinition` of the schemas is one. */
export interface ApiResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

/** An object's `metadata` is one. A namespaced kind defaults to the client's namespace. */
export interface ObjectKey {
  readonly name?: string | undefined;
  readonly namespace?: string | undefined;
}

/** Any object that can be sent. */
export interface Manifest {
  readonly metadata?: ObjectKey | undefined;
}

export function isLiveObject(value: unknown): value is LiveObject {
  return isObject(value) && isObject(value.metadata);
}

/** `namespace/name`, or the name alone for a cluster-wide object. */
export function keyText({ namespace, name = '' }: ObjectKey): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function keyOf({ metadata }: LiveObject): string {
  return keyText(metadata);
}

export function withoutManagedFields(object: LiveObject): LiveObject {
  const metadata = { ...object.metadata };
  delete metadata.managedFields;
  return { ...object, metadata };
}

/** The API group of an `apiVersion`, which is empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function isOpenYurtGroup(group: string): boolean {
  return group.endsWith('.openyurt.io');
}

export function apiVersionPath(apiVersion: string): string {
  const root = apiVersion.includes('/') ? '/apis' : '/api';
  return `${root}/${apiVersion.split('/').map(segment).join('/')}`;
}

/** Without a namespace, the collection spans all of them. */
export function collectionPath(resource: ApiResource, namespace: string | undefined): string {
  const scope = resource.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${apiVersionPath(resource.apiVersion)}${scope}/${resource.plural}`;
}

export function segment(name: string): string {
  // These would be folded into the path, and so address another object.
  if (name === '' || name === '.' || name === '..' || name.includes('/')) {
    throw new UserError(`${quote(name)} cannot be a name in Kubernetes. Choose another.`);
  }
  return encodeURIComponent(name);
}
