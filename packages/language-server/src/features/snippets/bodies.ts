// What follows `metadata.name` in a new resource. The name is tab stop 1.
import { edgexVersions } from '@yurt-toolkit/core/kinds';
import type { KindDefinition, Target } from '@yurt-toolkit/schemas';

interface Body {
  readonly variant?: string;
  readonly name: string;
  readonly fields: string;
}

const pool = '${2:my-pool}';

/** Writes nested lines: each argument after the key goes one level below it. */
function block(key: string, ...lines: string[]): string {
  return [`${key}:`, ...lines].join('\n').replaceAll('\n', '\n  ');
}

function item(...lines: string[]): string {
  return `- ${lines.join('\n').replaceAll('\n', '\n  ')}`;
}

const app = 'my-app';
const appLabel = `app: \${1:${app}}`;
const metadata = block('metadata', block('labels', appLabel));
const selector = block('selector', block('matchLabels', appLabel));
const podTemplate = block(
  'template',
  metadata,
  block('spec', block('containers', item('name: ${3:main}', 'image: ${4:nginx:1.27}'))),
);

function workloadTemplate(variant: string, ...replicas: string[]): string {
  const isStateful = variant === 'StatefulSet';
  const service = isStateful ? [`serviceName: \${1:${app}}`] : [];
  const spec = block('spec', ...replicas, ...service, selector, podTemplate);
  return block(
    'workloadTemplate',
    block(isStateful ? 'statefulSetTemplate' : 'deploymentTemplate', metadata, spec),
  );
}

const replicas = 'replicas: ${5:1}';
const variants = ['Deployment', 'StatefulSet'];

const appSets = variants.map((variant) => ({
  variant,
  name: app,
  fields: block(
    'spec',
    block('pools', item(pool)),
    block('workload', workloadTemplate(variant, replicas)),
  ),
}));

const inPool = item('key: apps.openyurt.io/nodepool', 'operator: In', block('values', item(pool)));
const topologyPool = item(
  `name: ${pool}`,
  block('nodeSelectorTerm', block('matchExpressions', inPool)),
  replicas,
);
const topologySets = variants.map((variant) => ({
  variant,
  name: app,
  fields: block(
    'spec',
    selector,
    block('topology', block('pools', topologyPool)),
    workloadTemplate(variant),
  ),
}));

function withSpec(name: string, ...lines: string[]): Body[] {
  return [{ name, fields: block('spec', ...lines) }];
}

const gatewayNodes = block(
  'nodeSelector',
  block('matchLabels', 'raven.openyurt.io/gateway: ${1:my-gateway}'),
);

/** NodeBucket and PoolService have none, since only controllers write them. */
export function bodiesOf({ kind, version }: KindDefinition, target: Target): Body[] {
  switch (kind) {
    case 'YurtAppSet':
      return version === 'v1beta1' ? appSets : topologySets;
    case 'UnitedDeployment':
      return topologySets;
    case 'YurtAppDaemon':
      return withSpec(
        app,
        selector,
        'nodepoolSelector: ${2:{\\}}',
        workloadTemplate('Deployment', replicas),
      );
    case 'YurtAppOverrider': {
      const subject = block(
        'subject',
        'apiVersion: apps.openyurt.io/v1alpha1',
        'kind: ${2|YurtAppDaemon,YurtAppSet|}',
        `name: \${3:${app}}`,
      );
      const entry = item(
        block('pools', item('${4:my-pool}')),
        block('items', item('replicas: ${5:2}')),
      );
      return [{ name: 'my-overrider', fields: `${subject}\n${block('entries', entry)}` }];
    }
    case 'RolloutPlan': {
      const canary = item('name: canary', block('pools', item(pool)), 'soak: ${3:10m}');
      const rest = item('name: rest', 'maxConcurrent: ${4:25%}');
      return withSpec('my-plan', block('stages', canary, rest));
    }
    case 'NodePool':
      return withSpec('my-pool', 'type: ${2|Edge,Cloud|}');
    case 'YurtStaticSet':
      return withSpec(app, `staticPodManifest: \${2:${app}}`, podTemplate);
    case 'PlatformAdmin': {
      const pools = version === 'v1alpha2' ? `poolName: ${pool}` : block('nodepools', item(pool));
      const names = edgexVersions(target).map(({ name }) => name);
      return withSpec('edgex', pools, 'platform: edgex', `version: \${3|${names.join(',')}|}`);
    }
    case 'Device':
      return withSpec(
        'my-device',
        `nodePool: ${pool}`,
        'serviceName: ${3:my-service}',
        'profileName: ${4:my-profile}',
        'managed: true',
        'notify: true',
        'adminState: UNLOCKED',
        'operatingState: UP',
        block('protocols', block('${5:other}', '${6:Address}: ${7:device-1}')),
      );
    case 'DeviceService':
      return withSpec(
        'my-service',
        `nodePool: ${pool}`,
        'baseAddress: ${3:http://my-service:59900}',
        'managed: true',
        'adminState: UNLOCKED',
      );
    case 'DeviceProfile': {
      const properties = block('properties', 'valueType: ${5:Float32}', 'readWrite: ${6|R,W,RW|}');
      const resource = item(
        'name: ${3:temperature}',
        'description: ${4:The temperature}',
        'isHidden: false',
        properties,
      );
      return withSpec('my-profile', `nodePool: ${pool}`, block('deviceResources', resource));
    }
    case 'Gateway': {
      const node = 'nodeName: ${2:my-node}';
      if (version === 'v1alpha1')
        return withSpec('my-gateway', gatewayNodes, block('endpoints', item(node)));
      const endpoints = block('endpoints', item(node, 'type: tunnel'));
      return withSpec('my-gateway', gatewayNodes, block('tunnelConfig', 'Replicas: 1'), endpoints);
    }
    case 'YurtIngress':
      return withSpec('my-ingress', block('pools', item(`name: ${pool}`)));
    case 'NodeBucket':
    case 'PoolService':
      return [];
  }
}
