import type {
  Container,
  PersistentVolumeClaimSpec,
  PodSpec,
  Probe,
  Quantity,
  Volume,
} from '@yurt-toolkit/schemas';
import { setOwn } from '../model/index.js';
import { defaultPullPolicy } from './images.js';
import { hookFields, probeFields } from './pod/context.js';
import { formatQuantity, parseQuantity, roundUpToMillis } from './quantity.js';

export const defaultGracePeriod = 30;
const defaultFileMode = 0o644;

/** A copy of a pod template's spec, with the defaults that the API server gives it. */
export function withPodDefaults(podSpec: PodSpec): PodSpec {
  const spec = copyOf(podSpec);
  fill(spec, {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
  });
  spec.terminationGracePeriodSeconds ??= defaultGracePeriod;
  spec.initContainers?.forEach(fillContainer);
  spec.containers?.forEach(fillContainer);
  spec.volumes?.forEach(fillVolume);
  roundAmounts(spec.overhead);
  roundResources(spec);
  return spec;
}

/** A copy of a claim's spec, with the defaults that the API server gives it. */
export function withClaimDefaults(
  written: PersistentVolumeClaimSpec = {},
): PersistentVolumeClaimSpec {
  const spec = copyOf(written);
  fillClaim(spec);
  return spec;
}

/** Not structuredClone, which would keep values that YAML aliases share as one object. */
function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

/** Go cannot tell these fields' zero values from their absence, so `''` and `0` are replaced too. */
function fill<T extends object>(object: T | undefined, defaults: NoInfer<Partial<T>>): void {
  if (object === undefined) return;
  for (const field of Object.keys(defaults) as (keyof T)[]) {
    if (!object[field]) object[field] = defaults[field] as T[keyof T];
  }
}

function fillContainer(container: Container): void {
  fill(container, {
    imagePullPolicy: defaultPullPolicy(container.image),
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  });
  container.ports?.forEach((port) => fill(port, { protocol: 'TCP' }));
  container.env?.forEach(({ valueFrom }) => fill(valueFrom?.fieldRef, { apiVersion: 'v1' }));
  roundResources(container);
  for (const key of probeFields) fillProbe(container[key]);
  for (const key of hookFields) fillHttpGet(container.lifecycle?.[key]);
}

function fillProbe(probe: Probe | undefined): void {
  fill(probe, { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 });
  fillHttpGet(probe);
  if (probe?.grpc) probe.grpc.service ??= '';
}

function fillHttpGet(handler: Pick<Probe, 'httpGet'> | undefined): void {
  fill(handler?.httpGet, { path: '/', scheme: 'HTTP' });
}

function fillVolume(volume: Volume): void {
  if (Object.keys(volume).every((field) => field === 'name')) volume.emptyDir = {};
  const { secret, configMap, downwardAPI, projected, hostPath, azureDisk } = volume;
  for (const source of [secret, configMap, downwardAPI, projected]) {
    if (source) source.defaultMode ??= defaultFileMode;
  }
  for (const source of [volume, ...(projected?.sources ?? [])]) {
    source.downwardAPI?.items?.forEach(({ fieldRef }) => fill(fieldRef, { apiVersion: 'v1' }));
  }
  for (const { serviceAccountToken } of projected?.sources ?? []) {
    if (serviceAccountToken) serviceAccountToken.expirationSeconds ??= 3600;
  }
  if (hostPath) hostPath.type ??= '';
  fillClaim(volume.ephemeral?.volumeClaimTemplate?.spec);
  fill(volume.iscsi, { iscsiInterface: 'default' });
  fill(volume.rbd, { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' });
  fill(volume.scaleIO, { storageMode: 'ThinProvisioned', fsType: 'xfs' });
  fill(azureDisk, { cachingMode: 'ReadWrite', kind: 'Shared', fsType: 'ext4', readOnly: false });
}

function fillClaim(spec: PersistentVolumeClaimSpec | undefined): void {
  fill(spec, { volumeMode: 'Filesystem' });
  roundResources(spec);
}

function roundResources(owner: Pick<Container, 'resources'> | undefined): void {
  roundAmounts(owner?.resources?.limits);
  roundAmounts(owner?.resources?.requests);
}

function roundAmounts(amounts: Record<string, Quantity> | undefined): void {
  if (amounts === undefined) return;
  for (const [name, amount] of Object.entries(amounts)) {
    const parsed = parseQuantity(amount);
    if (parsed) {
      setOwn(amounts, name, formatQuantity({ ...parsed, nanos: roundUpToMillis(parsed.nanos) }));
    }
  }
}
