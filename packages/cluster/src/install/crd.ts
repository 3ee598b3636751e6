import type { LiveMetadata, LiveObject } from '@yurt-toolkit/core/live';
import { listAt, ownValue } from '@yurt-toolkit/core/model';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import { storageVersion, usesWebhook } from '../api/crd-spec.js';

/** On a CRD whose upgrade has begun and not ended. Its value is the path of the backup. */
export const upgradingAnnotation = 'yurt-toolkit/upgrading';

/** On an object that awaits conversion. Its value is the API version that it is stored in. */
export const migratingAnnotation = 'yurt-toolkit/migrating';

export const fieldManager = 'kubectl-yurt-install';

/** On the webhook configurations that the embedded controller registers. */
export const managedByLabel = { key: 'app.kubernetes.io/managed-by', value: 'yurt-toolkit' };

/** A CRD to be written. The server judges its `spec`. */
export interface Crd {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Pick<LiveMetadata, 'name' | 'labels' | 'annotations'>;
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

/** The versions, besides the present storage version, that some object may still be stored in. */
export function leftoverVersions(live: LiveObject): string[] {
  const stored = listAt(live, ['status', 'storedVersions']).map(String);
  return stored.filter((version) => version !== storageVersion(live));
}

/** Whether some objects may read back pruned, so that a write would erase what they have stored. */
export function hidesContent(live: LiveObject): boolean {
  return !usesWebhook(live) && leftoverVersions(live).length > 0;
}
