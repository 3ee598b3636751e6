// The other objects without which a workload's pods do not run.
import type { Container, PodSpec, Volume } from '@yurt-toolkit/schemas';
import { Field } from '../field.js';
import { containersOf, listContainers, serviceAccountField } from '../pod/context.js';
import type { Workload } from '../workload/workload.js';
import { claimsOf, claimTemplatesOf } from './claims.js';

export type ReferredKind =
  | 'ConfigMap'
  | 'Secret'
  | 'ServiceAccount'
  | 'PersistentVolumeClaim'
  | 'PriorityClass'
  | 'RuntimeClass'
  | 'StorageClass';

export interface Reference {
  readonly kind: ReferredKind;
  readonly name: string;
  /** The place of the name. */
  readonly field: Field;
  readonly keys: readonly { readonly key: string; readonly field: Field }[];
  /** Set on a Secret for pulling images, which the kubelet then tries to do without. */
  readonly isForPulling?: boolean;
}

/** A ConfigMap or Secret as a variable or a volume names it. */
interface Source {
  readonly name?: string | undefined;
  readonly optional?: boolean;
  readonly key?: string;
  readonly items?: readonly { readonly key?: string }[];
}

/** Leaves out what is optional. Paths lead into the workload. */
export function referencesOf(workload: Workload): Reference[] {
  const root = Field.of([], () => undefined);
  const field = root.at('spec', 'template', 'spec');
  const spec = workload.spec?.template?.spec ?? {};
  const containers = listContainers(spec, field);
  const account = serviceAccountField(spec);
  return [
    ...named('ServiceAccount', spec[account], field.at(account)),
    ...named('PriorityClass', spec.priorityClassName, field.at('priorityClassName')),
    ...named('RuntimeClass', spec.runtimeClassName, field.at('runtimeClassName')),
    ...containers.flatMap(({ container, field: item }) => inVariables(container, item)),
    ...volumesInUse(workload, spec).flatMap(([index, volume]) =>
      inVolume(volume, field.at('volumes', index)),
    ),
    ...(spec.imagePullSecrets ?? [])
      .flatMap(({ name }, index) =>
        named('Secret', name, field.at('imagePullSecrets', index, 'name')),
      )
      .map((reference) => ({ ...reference, isForPulling: true })),
    ...claimsOf(workload, root).flatMap((claim) =>
      named('StorageClass', claim.spec.storageClassName, claim.field.at('storageClassName')),
    ),
  ];
}

function named(kind: ReferredKind, name: string | undefined, field: Field): Reference[] {
  return name ? [{ kind, name, field, keys: [] }] : [];
}

function sourced(
  kind: ReferredKind,
  source: Source | undefined,
  field: Field,
  nameKey = 'name',
): Reference[] {
  if (!source?.name || source.optional) return [];
  const keys = [
    { key: source.key, field: field.at('key') },
    ...(source.items ?? []).map(({ key }, index) => ({
      key,
      field: field.at('items', index, 'key'),
    })),
  ].flatMap(({ key, field: place }) => (key ? { key, field: place } : []));
  return [{ kind, name: source.name, field: field.at(nameKey), keys }];
}

function inVariables({ env = [], envFrom = [] }: Container, field: Field): Reference[] {
  return [
    ...envFrom.flatMap(({ configMapRef, secretRef }, index) => [
      ...sourced('ConfigMap', configMapRef, field.at('envFrom', index, 'configMapRef')),
      ...sourced('Secret', secretRef, field.at('envFrom', index, 'secretRef')),
    ]),
    ...env.flatMap(({ valueFrom }, index) => {
      if (valueFrom === undefined) return [];
      const from = field.at('env', index, 'valueFrom');
      return [
        ...sourced('ConfigMap', valueFrom.configMapKeyRef, from.at('configMapKeyRef')),
        ...sourced('Secret', valueFrom.secretKeyRef, from.at('secretKeyRef')),
      ];
    }),
  ];
}

function inVolume(volume: Volume, field: Field): Reference[] {
  const { configMap, secret, projected, persistentVolumeClaim: claim, csi } = volume;
  const secretSource = secret && { ...secret, name: secret.secretName };
  return [
    ...sourced('ConfigMap', configMap, field.at('configMap')),
    ...sourced('Secret', secretSource, field.at('secret'), 'secretName'),
    ...sourced('Secret', csi?.nodePublishSecretRef, field.at('csi', 'nodePublishSecretRef')),
    ...named(
      'PersistentVolumeClaim',
      claim?.claimName,
      field.at('persistentVolumeClaim', 'claimName'),
    ),
    ...(projected?.sources ?? []).flatMap((source, index) => {
      const item = field.at('projected', 'sources', index);
      return [
        ...sourced('ConfigMap', source.configMap, item.at('configMap')),
        ...sourced('Secret', source.secret, item.at('secret')),
      ];
    }),
  ];
}

/**
 * The kubelet sets up only the volumes that a container mounts, but the scheduler waits for every
 * claim. A StatefulSet's claim template replaces the volume of its name.
 */
function volumesInUse(workload: Workload, spec: PodSpec): [number, Volume][] {
  if (spec.volumes === undefined) return [];
  const replaced = new Set(claimTemplatesOf(workload)?.map(({ metadata }) => metadata?.name));
  const mounts = containersOf(spec).flatMap(({ volumeMounts = [] }) => volumeMounts);
  const mounted = new Set(mounts.map(({ name }) => name));
  return [...spec.volumes.entries()].filter(
    ([, { name, persistentVolumeClaim }]) =>
      !replaced.has(name) && (mounted.has(name) || persistentVolumeClaim !== undefined),
  );
}
