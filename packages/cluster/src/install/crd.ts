import { isObject, ownValue, valueAt } from '@yurt-toolkit/core/model';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import type { ApiResource, LiveObject } from '../api/objects.js';
import { listAt, textAt } from '../api/read.js';
import { storageVersion, versionsOf } from '../apply/crd-change.js';

/** On a CRD whose upgrade has begun and not ended. Its value is the path of the backup. */
export const upgradingAnnotation = 'yurt-toolkit/upgrading';

/** On an object that awaits conversion. Its value is the API version that it is stored in. */
export const migratingAnnotation = 'yurt-toolkit/migrating';

export const fieldManager = 'kubectl-yurt-install';

/** On the webhook configurations that the embedded controller registers. */
export const managedByLabel = { key: 'app.kubernetes.io/managed-by', value: 'yurt-toolkit' };

type Texts = Readonly<Record<string, string>>;

/** A CRD to be written. The server judges its `spec`. */
export interface Crd {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly labels?: Texts | undefined;
    readonly annotations?: Texts | undefined;
  };
  readonly spec?: unknown;
}

export function isOurs({ metadata }: Crd): boolean {
  return ownValue(metadata.labels, crdLabel) !== undefined;
}

export function backupNamedBy({ metadata }: Crd): string | undefined {
  return ownValue(metadata.annotations, upgradingAnnotation);
}

export function isMigrating({ metadata }: LiveObject): boolean {
  return ownValue(metadata.annotations, migratingAnnotation) !== undefined;
}

export function usesWebhook(crd: Crd): boolean {
  return textAt(crd, ['spec', 'conversion', 'strategy']) === 'Webhook';
}

export function nameOfVersion(version: unknown): string {
  return textAt(version, ['name']) ?? '';
}

export function servedVersions(crd: Crd): string[] {
  return versionsOf(crd)
    .filter((version) => valueAt(version, ['served']) === true)
    .map(nameOfVersion);
}

/** The versions, besides the present storage version, that some object may still be stored in. */
export function leftoverVersions(live: LiveObject): string[] {
  const stored = listAt(live, ['status', 'storedVersions']).map(String);
  return stored.filter((version) => version !== storageVersion(live));
}

/** Whether some objects may read back pruned, so that a write would erase what they have stored. */
export function hidesContent(live: LiveObject): boolean {
  return !usesWebhook(live) && leftoverVersions(live).length > 0;
}

export function resourceOf(crd: Crd, version = storageVersion(crd)): ApiResource {
  return {
    apiVersion: `${textAt(crd, ['spec', 'group']) ?? ''}/${version}`,
    kind: textAt(crd, ['spec', 'names', 'kind']) ?? '',
    plural: textAt(crd, ['spec', 'names', 'plural']) ?? '',
    namespaced: textAt(crd, ['spec', 'scope']) === 'Namespaced',
  };
}

export function servesApiVersion(crd: Crd, apiVersion: string | undefined): boolean {
  return servedVersions(crd).some((name) => resourceOf(crd, name).apiVersion === apiVersion);
}

/** The fields of a map, and none for any other value. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

export function keyOf({ metadata: { namespace, name } }: LiveObject): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

export function describeObject(object: LiveObject): string {
  return `${object.kind} ${keyOf(object)}`;
}
