import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { dump } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { crdOf } from '../cluster/installation.js';
import { lacksCluster } from '../harness/binaries.js';
import { yurt } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';
import {
  component,
  framework,
  generateLabel,
  imagesOf,
  named,
  namesOf,
  platformAdmin,
  required,
  services,
  sets,
  untilReady,
} from './edgex.js';
import { installCrds, TestController } from './harness.js';
import { alpha, nodePool } from './resources.js';
import { deployments, TestNamespace } from './namespace.js';
import { writesAtRest } from './use-controller.js';

const crdName = 'platformadmins.iot.openyurt.io';

// One controller process lives through all of these, in this order.
describe.skipIf(lacksCluster())('the PlatformAdmin controller, as its CRD changes', () => {
  const cluster = useCluster();
  let controller: TestController;
  let ns: TestNamespace;

  const alphaSets = { ...sets, apiVersion: alpha };
  const alphaAdmin = (name: string, spec = {}) =>
    platformAdmin(name, { version: 'napa', poolName: name, ...spec }, 'v1alpha2');
  const workloads = async () =>
    (await ns.list(deployments)).map(({ metadata, spec }) => [metadata.uid, spec]);
  const state = () => controller.stateOf('platformadmin');

  async function upgrade() {
    const flags = ['install', '--upgrade', `--kubeconfig=${cluster.kubeconfig}`];
    const { status, stderr } = await yurt(flags, { cwd: cluster.folder });
    expect(status, stderr).toBe(0);
    await expect.poll(state).toBe('running');
  }

  beforeAll(async () => {
    const pools = buildCrds().filter(({ spec }) => spec.names.kind === 'NodePool');
    await installCrds(cluster, [...pools, crdOf('YurtAppSet', '1.4')]);
    ns = await TestNamespace.open(cluster);
    for (const name of ['north', 'south', 'west']) await ns.create(nodePool(name));
    controller = await TestController.start(cluster);
  });

  it('waits for its CRD while the others run, and then shares v1alpha1 sets', async () => {
    expect([state(), controller.stateOf('yurtappset')]).toEqual(['waiting', 'running']);
    await installCrds(cluster, [crdOf('PlatformAdmin', '1.4')]);
    cluster.startControllerManager();
    const { name, deployment } = component('broker', 'mosquitto:2');
    const annotations = {
      AdditionalDeployments: JSON.stringify([{ metadata: { name }, spec: deployment }]),
    };
    const admins = [
      alphaAdmin('north', { components: [{ name: 'yurt-iot-dock' }] }),
      { ...alphaAdmin('south'), metadata: { name: 'south', annotations } },
      alphaAdmin('west'),
    ];
    for (const admin of admins) await ns.create(admin);
    for (const admin of admins) await untilReady(ns, admin);
    expect(await namesOf(ns, alphaSets)).toEqual(['broker', ...required, 'yurt-iot-dock']);
    expect(await ns.list(deployments)).toHaveLength(17);

    await ns.delete(alphaAdmin('west'));
    const redisPools = async () => Object.keys(await imagesOf(ns, 'edgex-redis')).sort();
    await expect.poll(redisPools).toEqual(['north', 'south']);
    await writesAtRest(cluster, { current: controller });
  });

  it('writes nothing to a PlatformAdmin whose pool a new CRD hides', async () => {
    const before = await workloads();
    const swap = async (release: '1.4' | '1.6') => {
      const versions = (['1.4', '1.6'] as const).map((each) => ({
        ...crdOf('PlatformAdmin', each).spec.versions[0],
        storage: each === release,
      }));
      const patch = JSON.stringify({ spec: { versions } });
      await ns.kubectl('patch', 'crd', crdName, '--type=merge', '-p', patch);
    };
    await swap('1.6');
    await expect
      .poll(() => ns.events(alphaAdmin('north')))
      .toContainEqual(expect.stringMatching(/Unreadable/));
    await controller.idleFor(3);
    expect(await workloads()).toEqual(before);
    await swap('1.4');
    await expect.poll(async () => (await ns.get(alphaAdmin('north'))).spec.poolName).toBe('north');
  });

  it('loses no pool and touches no workload when both kinds move to v1beta1', async () => {
    const before = await workloads();
    await upgrade();
    const north = await untilReady(ns, platformAdmin('north', {}));
    expect(north.spec.nodepools).toEqual(['north']);
    await writesAtRest(cluster, { current: controller });
    expect(await workloads()).toEqual(before);

    await ns.patch(north, { spec: { nodepools: ['north', 'west'] } });
    await untilReady(ns, north);
    expect(await workloads()).toEqual(expect.arrayContaining(before));
    expect(await ns.list(deployments)).toHaveLength(before.length + 6);
  });

  it('lets its CRD be deleted, waits for a stale one, and starts after install --upgrade', async () => {
    await ns.kubectl('delete', 'crd', crdName, '--timeout=60s');
    await expect.poll(() => ns.list(sets)).toEqual([]);
    const stale = crdOf('PlatformAdmin', '1.4');
    const versions = [{ ...stale.spec.versions[0], name: 'v1alpha1' }];
    await installCrds(cluster, [{ ...stale, spec: { ...stale.spec, versions } }]);
    await expect.poll(() => controller.logs.at(-1)?.msg).toMatch(/is stale.*install --upgrade/);
    expect(controller.stateOf('yurtappset')).toBe('running');
    await upgrade();
  });

  it('takes over what OpenYurt made, with no catalogue and no change to a pod', async () => {
    await controller.stop();
    ns = await TestNamespace.open(cluster);
    const spec = { version: 'minnesota', platform: 'edgex', nodepools: ['north'] };
    const admin = await ns.create(platformAdmin('edge', spec));
    const owned = (kind: typeof sets, name: string, role: string) => {
      const { apiVersion, metadata } = admin;
      const ownerReferences = [{ apiVersion, kind: admin.kind, name: 'edge', uid: metadata.uid }];
      return { ...kind, metadata: { name, labels: { [generateLabel]: role }, ownerReferences } };
    };
    const components = required.map((name) => {
      const entry = component(name, `openyurt/${name}:3.0.0`);
      // As Go writes it.
      Object.assign(entry.deployment, { strategy: {} });
      Object.assign(entry.deployment.template.metadata, { creationTimestamp: null });
      Object.assign(entry.deployment.template.spec.containers[0]!, { resources: {} });
      return entry;
    });
    const configMaps = [{ metadata: { name: 'common-variables', creationTimestamp: null } }];
    const data = { framework: dump({ components, configMaps }) };
    await ns.create({ ...owned(framework, framework.metadata.name, 'Framework'), data });
    for (const { name, deployment, service } of components) {
      await ns.create({ ...owned(services, name, 'Service'), spec: service });
      const deploymentTemplate = { metadata: { labels: { app: name } }, spec: deployment };
      const workloadTweaks = ['north', 'south'].map((pool) => ({
        pools: [pool],
        tweaks: { replicas: 1 },
      }));
      const workload = { workloadTemplate: { deploymentTemplate }, workloadTweaks };
      // OpenYurt never took out "south".
      await ns.create({
        ...owned(sets, `edge-${name}`, 'Deployment'),
        spec: { pools: ['north', 'south'], workload },
      });
    }
    controller = await TestController.start(cluster, ['--controllers=yurtappset']);
    await expect.poll(workloads).toHaveLength(10);
    const before = await workloads();
    const { clusterIP } = (await ns.get(named(services, 'edgex-redis'))).spec;
    await controller.stop();

    controller = await TestController.start(cluster);
    await untilReady(ns, admin);
    await expect.poll(() => ns.pools()).toEqual(required.map(() => 'north'));
    const podsOf = (list) => list.map(([uid, { template }]) => [uid, template]);
    expect(podsOf(before)).toEqual(expect.arrayContaining(podsOf(await workloads())));
    expect((await ns.get(framework)).data).toEqual(data);
    expect((await ns.get(named(services, 'edgex-redis'))).spec.clusterIP).toBe(clusterIP);
    expect(controller.errors).toEqual([]);
  });
});
