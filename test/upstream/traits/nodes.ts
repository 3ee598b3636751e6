// NodePools, and what else concerns nodes: their pods, DaemonSets, load balancers and Gateways.
import type { Loose } from '../../oracle/seeds.js';
import { poolFor, storedVersionOf } from '../case.js';
import { hubPermissions, listThroughHub } from '../hub.js';
import type { Lab } from '../lab.js';
import {
  change,
  isRefused,
  namespace,
  run,
  seed,
  serves,
  storeUnchecked,
  type TraitCase,
} from './steps.js';

const poolLabel = 'apps.openyurt.io/nodepool';
const desiredLabel = 'apps.openyurt.io/desired-nodepool';
const containers = [{ name: 'web', image: 'web:1' }];
const taint = { key: 'site', effect: 'NoSchedule' };

const pool = (lab: Lab, spec: object = { type: 'Edge' }, metadata = {}): Loose =>
  poolFor(lab.release, { metadata: { name: 'north', ...metadata }, spec });
const inVersion = (object: Loose, version: string): Loose => ({
  ...object,
  apiVersion: `apps.openyurt.io/${version}`,
});
const node = (labels: object, more: Loose = {}): Loose => ({
  apiVersion: 'v1',
  kind: 'Node',
  ...more,
  metadata: { name: 'one', labels, ...more.metadata },
});
const pod = (metadata: object, spec = {}): Loose => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web', namespace, ...metadata },
  spec: { containers, ...spec },
});
const gateway = (version: string, spec: object, metadata = {}): Loose => ({
  apiVersion: `raven.openyurt.io/${version}`,
  kind: 'Gateway',
  metadata: { name: 'north', ...metadata },
  spec,
});

async function storedPool(lab: Lab, written: Loose): Promise<Loose> {
  await run(lab, written);
  return lab.get(written, storedVersionOf('NodePool', lab.release));
}

/** Whether the manager's updater takes up a DaemonSet with this strategy. */
async function isUpdatedWith(lab: Lab, strategy: string): Promise<boolean> {
  const metadata = { labels: { app: 'web' } };
  const annotations = { 'apps.openyurt.io/update-strategy': strategy };
  const set = await run(lab, {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'web', namespace, annotations },
    spec: {
      selector: { matchLabels: metadata.labels },
      updateStrategy: { type: 'OnDelete' },
      template: { metadata, spec: { containers } },
    },
  });
  const passes = async () =>
    (
      await lab.manager.metrics(
        /^controller_runtime_reconcile_total.*daemon-?pod-?updater.*"success"/,
      )
    )[0]!;
  const before = await passes();
  await change(lab, set, { spec: { template: { metadata: { annotations: { note: 'new' } } } } });
  return (await passes()) > before;
}

/** Whether an edge node sees a LoadBalancer Service only if it has, or lacks, this annotation. */
async function decidesVisibility(
  lab: Lab,
  key: string,
  visible: 'annotated' | 'plain',
): Promise<boolean | undefined> {
  const { hub } = lab.manager.build;
  if (!hub) return undefined;
  const service = (name: string, annotations = {}): Loose => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace, annotations },
    spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
  });
  const services = [service('plain'), service('annotated', { [key]: 'true' })];
  for (const each of [...hubPermissions, node({ [poolLabel]: 'east' }), ...services]) {
    await lab.mustCreate(each);
  }
  const collection = `/api/v1/namespaces/${namespace}/services`;
  const site = { node: 'one', pool: 'east', release: lab.release };
  const seen = await listThroughHub(lab.cluster, hub, site, collection);
  return seen.map(({ metadata }) => metadata.name).join() === visible;
}

export const nodeTraits = {
  async poolSelectorOverwritten(lab) {
    const written = inVersion(
      pool(lab, { type: 'Edge', selector: { matchLabels: { a: 'b' } } }),
      'v1alpha1',
    );
    return (await run(lab, written)).spec.selector?.matchLabels[poolLabel] === 'north';
  },
  poolHasOldTypeLabel: async (lab) =>
    (await run(lab, pool(lab))).metadata.labels?.['openyurt.io/node-pool-type'] === 'edge',
  poolHasTypeLabel: async (lab) =>
    (await run(lab, pool(lab))).metadata.labels?.['nodepool.openyurt.io/type'] === 'edge',
  poolTypeEnforced: (lab) => isRefused(lab, pool(lab, { type: 'Fog' })),
  async poolDefaultedOnlyOnCreate(lab) {
    await run(lab, pool(lab, {}));
    return (await lab.replace(pool(lab, {}))).status !== 200;
  },
  poolHasHostNetwork: async (lab) =>
    !(await isRefused(lab, pool(lab, { type: 'Edge', hostNetwork: true }))),
  async poolHostNetworkAnnotationRead(lab) {
    const annotations = { 'nodepool.openyurt.io/hostnetwork': 'true' };
    const written = inVersion(pool(lab, { type: 'Edge' }, { annotations }), 'v1alpha1');
    return (await storedPool(lab, written)).spec.hostNetwork === true;
  },
  poolHasLeaders: async (lab) => (await run(lab, pool(lab))).spec.leaderReplicas === 1,
  async poolSkipsRepeatedTaints(lab) {
    await run(lab, pool(lab), node({ [desiredLabel]: 'north' }));
    await change(lab, pool(lab), { spec: { taints: [taint, taint] } });
    return (await lab.get(node({}))).spec.taints.some(({ key }: Loose) => key === taint.key);
  },
  poolConversionDropsLabels: async (lab) =>
    (await storedPool(lab, seed('beta-pools'))).spec.labels === undefined,
  async poolConversionDropsHostNetwork(lab) {
    const written = inVersion(pool(lab, { type: 'Edge', hostNetwork: true }), 'v1beta1');
    if (await isRefused(lab, written)) return undefined;
    return (await storedPool(lab, written)).spec.hostNetwork !== true;
  },
  async poolConversionResetsLeaders(lab) {
    const written = seed('leader-pools', (spec) => (spec.leaderReplicas = 3));
    if (!serves(lab, written)) return undefined;
    await run(lab, written);
    await change(lab, inVersion(written, 'v1beta1'), { metadata: { labels: { a: 'b' } } });
    return (await lab.get(written)).spec.leaderReplicas !== 3;
  },

  async nodeJoinsByPoolLabel(lab) {
    await run(lab, node({ [poolLabel]: 'west' }));
    return (await lab.get(node({}))).spec.taints.some(({ key }: Loose) => key === taint.key);
  },
  nodeWebhookGuardsPools: (lab) => isRefused(lab, node({ [poolLabel]: 'nowhere' })),
  async nodePoolLabelRemovable(lab) {
    if (!(await isRefused(lab, node({ [poolLabel]: 'nowhere' })))) return undefined;
    await run(lab, node({ [poolLabel]: 'east' }));
    return (
      (await lab.patch(node({}), { metadata: { labels: { [poolLabel]: null } } })).status === 200
    );
  },
  async nodeHasAutonomyDuration(lab) {
    // Before that, the controller for it does not work without the one that evicts pods.
    if (lab.release < '1.6') return undefined;
    const annotations = { 'node.openyurt.io/autonomy-duration': '2h' };
    const edge = node({ 'openyurt.io/is-edge-worker': 'true' }, { metadata: { annotations } });
    await run(lab, edge, pod({}, { nodeName: 'one' }));
    const { tolerations } = (await lab.get(pod({}))).spec;
    return tolerations.some(({ tolerationSeconds }: Loose) => tolerationSeconds === 7200);
  },

  serviceHiddenUnlessKept: (lab) => decidesVisibility(lab, 'openyurt.io/skip-discard', 'annotated'),
  serviceHiddenOnRequest: (lab) => decidesVisibility(lab, 'svc.openyurt.io/discard', 'plain'),
  async serviceHasPoolServices(lab) {
    const annotations = { 'service.openyurt.io/nodepool-labelselector': 'tier=edge' };
    const spec = {
      type: 'LoadBalancer',
      loadBalancerClass: 'example.com/edge',
      ports: [{ port: 80 }],
    };
    await run(lab, {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web', namespace, annotations },
      spec,
    });
    return (await lab.list('network.openyurt.io/v1alpha1', 'PoolService')).length === 2;
  },
  async podCanAvoidHostNetworkPools(lab) {
    const annotations = { 'apps.openyurt.io/exclude-host-network-pool': 'true' };
    return (await lab.mustCreate(pod({ annotations }))).spec.affinity !== undefined;
  },
  daemonSetHasAutoStrategy: async (lab) =>
    lab.release === '0.6' ? undefined : isUpdatedWith(lab, 'Auto'),
  upgradeStrategyIgnoresCase: (lab) => isUpdatedWith(lab, 'ota'),

  async gatewayJudgedAsBeta(lab) {
    const odd = gateway('v1alpha1', { exposeType: 'Other', endpoints: [{ nodeName: 'one' }] });
    return serves(lab, odd) ? isRefused(lab, odd) : undefined;
  },
  async gatewayJudgesStoredObject(lab) {
    const withAddress = (publicIP: string): Loose => ({
      ...gateway('', {
        endpoints: [
          { nodeName: 'one', publicIP, ...(lab.release !== '1.3' && { type: 'tunnel' }) },
        ],
      }),
      apiVersion: storedVersionOf('Gateway', lab.release),
    });
    if (lab.release === '0.6') return undefined;
    await storeUnchecked(lab, withAddress('nowhere'));
    return (await lab.replace(withAddress('192.0.2.1'))).status !== 200;
  },
  async gatewayReadsExtraCidrs(lab) {
    const annotations = { 'raven.openyurt.io/extra-allowed-source-cidrs': '198.51.100.0/24' };
    const spec = {
      tunnelConfig: { Replicas: 1 },
      endpoints: [{ nodeName: 'one', type: 'tunnel' }],
    };
    const written = gateway('v1beta1', spec, { annotations });
    if (!serves(lab, written)) return undefined;
    const data = { 'enable-l3-tunnel': 'true' };
    const settings = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'raven-cfg', namespace: 'kube-system' },
      data,
    };
    const status = { conditions: [{ type: 'Ready', status: 'True' }] };
    await run(
      lab,
      settings,
      node({ 'raven.openyurt.io/gateway': 'north' }, { spec: { podCIDR: '10.1.0.0/24' }, status }),
      written,
    );
    return (await lab.get(written)).status.nodes[0].subnets.includes('198.51.100.0/24');
  },
} satisfies Record<string, TraitCase>;
