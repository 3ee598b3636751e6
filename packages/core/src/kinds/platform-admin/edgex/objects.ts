import type {
  DeploymentSpec,
  ObjectMeta,
  ResourceOfKind,
  ServiceSpec,
} from '@yurt-toolkit/schemas';
import { withValue } from '../../../kubernetes/index.js';
import { topologyPoolFor } from '../../shared/render/pools.js';
import { edgexKeys, frameworkName } from '../edgex/keys.js';
import type { Variables } from '../edgex/parts.js';

export interface ConfigMap {
  readonly apiVersion: 'v1';
  readonly kind: 'ConfigMap';
  readonly metadata: ObjectMeta;
  readonly data?: Readonly<Record<string, string>>;
}

export interface Service {
  readonly apiVersion: 'v1';
  readonly kind: 'Service';
  readonly metadata: ObjectMeta;
  readonly spec: ServiceSpec;
}

export type ComponentSet = ResourceOfKind<'YurtAppSet'>;

/** What a PlatformAdmin owns. */
export type EdgexObject = ConfigMap | Service | ComponentSet;

type Namespace = string | undefined;

function metadataFor(name: string, namespace: Namespace, role: string): ObjectMeta {
  return { name, ...(namespace && { namespace }), labels: { [edgexKeys.generateLabel]: role } };
}

export function frameworkObject(text: string, edition: string, namespace: Namespace): ConfigMap {
  const metadata = {
    ...metadataFor(frameworkName, namespace, 'Framework'),
    annotations: { [edgexKeys.editionAnnotation]: edition },
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { framework: text } };
}

export function configMapObject({ metadata, data }: Variables, namespace: Namespace): ConfigMap {
  const own = metadataFor(metadata.name, namespace, 'Configmap');
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: own, ...(data && { data }) };
}

/** One Service serves all pools, and keeps each pool's traffic inside it. */
export function serviceObject(name: string, spec: ServiceSpec, namespace: Namespace): Service {
  const annotations = { 'openyurt.io/topologyKeys': 'openyurt.io/nodepool' };
  const metadata = { ...metadataFor(name, namespace, 'Service'), annotations };
  return { apiVersion: 'v1', kind: 'Service', metadata, spec };
}

export interface SetOutline {
  readonly name: string;
  readonly component: string;
  readonly deployment: DeploymentSpec;
  readonly pools: readonly string[];
}

export function setObject(
  { name, component, deployment, pools }: SetOutline,
  apiVersion: ComponentSet['apiVersion'],
  namespace: Namespace,
): ComponentSet {
  const kind = 'YurtAppSet';
  const metadata = metadataFor(name, namespace, 'Deployment');
  const labels = { app: component };
  const workloadTemplate = { deploymentTemplate: { metadata: { labels }, spec: deployment } };
  const { replicas = 1 } = deployment;
  if (apiVersion === 'apps.openyurt.io/v1beta1') {
    const workloadTweaks = pools.length > 0 ? [{ pools: [...pools], tweaks: { replicas } }] : [];
    const spec = { pools: [...pools], workload: { workloadTemplate, workloadTweaks } };
    return { apiVersion, kind, metadata, spec };
  }
  const topology = { pools: pools.map((pool) => topologyPoolFor(pool, replicas)) };
  const spec = { selector: { matchLabels: labels }, workloadTemplate, topology };
  return { apiVersion, kind, metadata, spec };
}

/** Pulls from a registry every image that names none of its own. */
export function fromRegistry(deployment: DeploymentSpec, registry: string): DeploymentSpec {
  let spec = deployment;
  for (const key of ['initContainers', 'containers'] as const) {
    const containers = deployment.template?.spec?.[key]?.map((container) =>
      container.image ? { ...container, image: imageIn(registry, container.image) } : container,
    );
    if (containers) spec = withValue(spec, ['template', 'spec', key], containers);
  }
  return spec;
}

export function imageIn(registry: string, image: string): string {
  const prefix = registry.endsWith('/') ? registry.slice(0, -1) : registry;
  const [first = '', ...rest] = image.split('/');
  if (rest.length === 0) return `${prefix}/${image}`;
  if (/[.:]|^localhost$/.test(first)) return image;
  // "mirror.example/openyurt" means the folder that holds OpenYurt's images, not one above it.
  return [prefix, ...(prefix.split('/').at(-1) === first ? [] : [first]), ...rest].join('/');
}
