import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { yurt } from '../harness/plugin.js';
import { freePort } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';
import { addNode } from '../playground/kubelet.js';
import {
  catalogueFiles,
  component,
  configMaps,
  editFramework,
  framework,
  generateLabel,
  imagesOf,
  named,
  namesOf,
  platformAdmin,
  readFramework,
  required,
  services,
  sets,
  untilReady,
} from './edgex.js';
import { writesTo } from './harness.js';
import { confirming, nodePool } from './resources.js';
import { deployments, TestNamespace } from './namespace.js';
import { useController, writesAtRest } from './use-controller.js';

describe.skipIf(lacksCluster())('the PlatformAdmin controller', () => {
  const cluster = useCluster({ crds: true, controllerManager: true });
  const flags: string[] = [];
  beforeAll(async () => {
    for (const [file, text] of Object.entries(catalogueFiles())) {
      writeFileSync(join(cluster.folder, file), text);
    }
    flags.push(`--edgex-catalogue=${cluster.folder}`);
    flags.push(`--webhook-url=https://127.0.0.1:${await freePort()}`);
  });
  const controller = useController(cluster, flags);
  let ns: TestNamespace;
  let north: string;
  let south: string;

  const plugin = (args: string, input?: object) =>
    yurt([...args.split(' '), '-n', ns.name, `--kubeconfig=${cluster.kubeconfig}`], {
      input: JSON.stringify(input),
    });
  const failure = (admin, type = 'ComponentAvailable') =>
    expect.poll(async () => {
      const { status, reason, message } = (await ns.condition(admin, type)) ?? {};
      return `${status} ${reason}: ${message}`;
    });
  const everything = async () =>
    (await Promise.all([sets, services, configMaps, deployments].map((kind) => ns.list(kind))))
      .flat()
      .map(({ kind, metadata }) => `${kind} ${metadata.name}`);

  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
    [north, south] = [`north-${ns.name}`, `south-${ns.name}`];
    for (const pool of [north, south]) await ns.create(nodePool(pool));
  });

  it('takes two pools through creation, readiness, a pool’s removal and deletion', async () => {
    for (const pool of [north, south]) await addNode(cluster, `${pool}-1`, pool);
    // Its longest set has more characters than a revision's label leaves room for.
    const manifest = platformAdmin('cold-store-sensors', { nodepools: [north, south] });
    const admin = await ns.create(manifest);
    expect(admin.spec).toMatchObject({ version: 'napa', platform: 'edgex' });
    await failure(admin).toMatch(/^False ComponentProvisioning: Waiting for/);
    await failure(admin, 'Reconciling').toMatch(/^True Progressing: .*north-ns/);
    expect((await plugin('status pa')).stdout).toMatch(
      /0\/5 components ready[^]*north.*\n.*edgex-/,
    );

    const { status, metadata } = await untilReady(ns, admin);
    expect(status).toMatchObject({
      observedGeneration: metadata.generation,
      initialized: true,
      readyComponentNum: 5,
      unreadyComponentNum: 0,
    });
    expect(status.conditions).toMatchObject([
      { type: 'ConfigmapAvailable', status: 'True' },
      { type: 'ComponentAvailable', status: 'True' },
      { type: 'Ready', status: 'True', message: `Ready in 2 pools: "${north}" and "${south}".` },
      { type: 'Reconciling', status: 'False' },
      { type: 'Stalled', status: 'False' },
    ]);
    expect(metadata.finalizers).toEqual(['iot.openyurt.io']);
    expect(await namesOf(ns, sets)).toEqual(required.map((name) => `cold-store-sensors-${name}`));
    expect(await ns.list(deployments)).toHaveLength(10);
    expect((await ns.get(framework)).metadata).toMatchObject({
      labels: { [generateLabel]: 'Framework' },
      finalizers: ['kubernetes.io/platformadmin-framework'],
      ownerReferences: [{ uid: metadata.uid }],
    });
    expect((await ns.get(named(services, 'edgex-redis'))).metadata).toMatchObject({
      labels: { [generateLabel]: 'Service' },
      annotations: { 'openyurt.io/topologyKeys': 'openyurt.io/nodepool' },
    });
    expect((await plugin('status pa')).stdout).toMatch(/ready +5\/5 comp.*\n.*north.* ready\n/);
    const rendered = JSON.parse((await plugin('render -f - --cluster -o json', manifest)).stdout);
    expect(rendered.items).toHaveLength(11);
    for (const object of rendered.items) expect(await ns.get(object)).toMatchObject(object);

    const kinds = ['platformadmins', 'yurtappsets', 'services', 'configmaps'];
    await writesAtRest(cluster, controller);
    const atRest = await writesTo(cluster, kinds);
    await controller.restart();
    await controller.current.idleFor(3);
    expect(await writesTo(cluster, kinds)).toBe(atRest);

    const smaller = { ...manifest, spec: { nodepools: [north] } };
    expect((await plugin('diff -f - --force-conflicts', smaller)).stdout).toContain(
      '5 workloads are removed',
    );
    const applied = await plugin('apply -f - --force-conflicts --wait', smaller);
    expect(applied.status, applied.stderr).toBe(0);
    expect(applied.stdout + applied.stderr).not.toMatch(/: $/m);
    await expect.poll(() => ns.pools()).toEqual(required.map(() => north));
    expect(JSON.stringify((await ns.list(sets)).map(({ spec }) => spec))).not.toContain(south);

    await ns.delete(admin);
    await expect.poll(() => ns.get(admin)).toBeUndefined();
    await expect.poll(everything).toEqual([]);
  });

  it('follows and keeps edits to the framework, and changes nothing while it is broken', async () => {
    const admin = await ns.create(platformAdmin('edge', { nodepools: [north] }));
    await expect.poll(() => imagesOf(ns, 'edgex-redis')).toHaveProperty(north);
    await editFramework(
      ns,
      ({ components, configMaps }) => {
        const redis = components.find(({ name }) => name === 'edgex-redis');
        redis.deployment.template.spec.containers[0].image = 'redis:7.2';
        redis.service.type = 'NodePort';
        configMaps[0].data = { LEVEL: 'debug' };
        components.push(component('broker', 'quay.example/mosquitto:2'));
      },
      '# Ours.\n',
    );
    await expect.poll(() => imagesOf(ns, 'edgex-redis')).toEqual({ [north]: 'redis:7.2' });
    expect((await ns.get(named(configMaps, 'common-variables'))).data).toEqual({
      LEVEL: 'debug',
    });
    expect((await ns.get(named(services, 'edgex-redis'))).spec.type).toBe('NodePort');

    const components = ['broker', 'edgex-ui-go', 'yurt-iot-dock'].map((name) => ({ name }));
    const spec = { nodepools: [north], imageRegistry: 'mirror.example', components };
    const { stdout } = await plugin('diff -f - --force-conflicts', platformAdmin('edge', spec));
    expect(stdout).toMatch(/^\+.*image: mirror.example\/redis:7.2$/m);
    await ns.patch(admin, { spec });
    expect((await untilReady(ns, admin)).status.readyComponentNum).toBe(8);
    const images = async () =>
      Promise.all(['edgex-redis', 'edgex-ui-go', 'broker'].map((name) => imagesOf(ns, name)));
    const mirrored = ['mirror.example/redis:7.2', 'mirror.example/openyurt/edgex-ui:3.1.0'];
    const expected = [...mirrored, 'quay.example/mosquitto:2'].map((image) => ({ [north]: image }));
    expect(await images()).toEqual(expected);
    const text = (await ns.get(framework)).data.framework;
    expect(text).toMatch(/^# Ours/);
    const newer = { ...framework, data: { framework: text.replace('redis:7.2', 'redis:7.4') } };
    expect((await plugin('diff -f - --force-conflicts', newer)).stdout).toMatch(
      /edge-edgex-redis\n +restart +north.*\n1 pool restarts/,
    );

    await ns.patch(framework, { data: { framework: 'components: [' } });
    await failure(admin, 'ConfigmapAvailable').toMatch(
      /^False ConfigmapProvisioningFailed: .*Line 1/,
    );
    expect((await ns.get(admin)).status.ready).toBe(false);
    expect((await plugin('status pa')).stdout).toMatch(/stuck.*\n.*framework is broken/);
    expect((await ns.get(framework)).data.framework).toBe('components: [');
    expect(await images()).toEqual(expected);

    await ns.patch(framework, { data: { framework: text } });
    await ns.patch(admin, { spec: { components: [{ name: 'edgex-ui' }] } });
    await failure(admin).toMatch(/ComponentProvisioningFailed: .*"edgex-ui"/);
    expect(await namesOf(ns, sets)).toEqual(required.map((name) => `edge-${name}`));
    const entries = (await readFramework(ns)).components.map(({ name }) => name);
    expect(entries.sort()).toEqual(['broker', ...required]);
    expect(await namesOf(ns, services)).not.toContain('broker');
  });

  it('puts back what is deleted or edited, but keeps a pool’s own tweak', async () => {
    const admin = await ns.create(platformAdmin('edge', { nodepools: [north] }));
    const [set, service] = [named(sets, 'edge-edgex-redis'), named(services, 'edgex-redis')];
    await expect.poll(() => ns.get(set)).toBeDefined();
    const value = { pools: [north], tweaks: { replicas: 2 } };
    await ns.patch(set, [{ op: 'add', path: '/spec/workload/workloadTweaks/-', value }]);
    await ns.patch(service, { spec: { selector: { app: 'other' } } });
    await ns.delete(named(configMaps, 'common-variables'));
    await ns.patch(admin, { spec: { nodepools: [north, south] } });
    await expect.poll(async () => (await ns.get(set)).spec.pools).toEqual([north, south]);
    expect((await ns.get(set)).spec.workload.workloadTweaks).toContainEqual(value);
    expect((await ns.get(service)).spec.selector).toEqual({ app: 'edgex-redis' });
    expect(await namesOf(ns, configMaps)).toContain('common-variables');

    const { uid } = (await ns.get(framework)).metadata;
    await ns.patch(framework, { metadata: { finalizers: null } });
    await writesAtRest(cluster, controller);
    await ns.delete(framework);
    await expect.poll(async () => (await ns.get(framework))?.metadata.uid ?? uid).not.toBe(uid);

    await ns.patch(admin, { spec: { nodepools: null } });
    await failure(admin).toMatch(/No pool is named/);
    await failure(admin, 'Stalled').toMatch(
      /^True RemovalHeld: .*would leave no pool.*on the PlatformAdmin/,
    );
    expect(await ns.list(deployments)).toHaveLength(10);
    await ns.patch(admin, confirming(`${north},${south}`));
    await expect.poll(() => ns.pools()).toEqual([]);

    await ns.delete(admin, 'Orphan');
    await expect.poll(() => ns.get(admin)).toBeUndefined();
    expect(await ns.list(sets)).toHaveLength(5);
    expect((await ns.get(framework)).metadata.finalizers).toBeUndefined();
  });

  it('holds the removal of a component from many pools, and a confirmation counts once', async () => {
    const east = (await ns.create(nodePool(`east-${ns.name}`))).metadata.name;
    const naming = (name: string) => ({ spec: { components: [{ name }] } });
    const { spec } = naming('edgex-kuiper');
    const admin = await ns.create(
      platformAdmin('edge', { nodepools: [north, south, east], ...spec }),
    );
    const [set, service] = [named(sets, 'edge-edgex-kuiper'), named(services, 'edgex-kuiper')];
    const isHeld = () => failure(admin, 'RemovalHeld').toMatch(/^True.*"edgex-kuiper" in 3 pools/);
    await expect.poll(() => ns.get(set)).toBeDefined();
    await ns.patch(admin, naming('edgex-kupier'));
    await isHeld();
    expect([await ns.get(set), await ns.get(service)]).not.toContain(undefined);

    await ns.patch(admin, confirming('edgex-kuiper'));
    await expect.poll(() => ns.get(set)).toBeUndefined();
    await ns.patch(admin, naming('edgex-kuiper'));
    await expect.poll(() => ns.get(set)).toBeDefined();
    await expect.poll(() => ns.condition(admin, 'RemovalHeld')).toBeUndefined();
    await ns.patch(admin, naming('edgex-kupier'));
    await isHeld();
    expect(await ns.get(set)).toBeDefined();
    await ns.delete(admin);
  });

  it('runs no part of the framework without a field that it does not know', async () => {
    const admin = await ns.create(platformAdmin('edge', { nodepools: [north] }));
    await expect.poll(() => imagesOf(ns, 'edgex-redis')).toHaveProperty(north);
    const editRedis = (edit: (redis) => void) =>
      editFramework(ns, ({ components }) =>
        edit(components.find(({ name }) => name === 'edgex-redis')),
      );
    await editRedis(({ deployment }) => (deployment.template.spec.hostNetwrk = true));
    await failure(admin, 'Stalled').toMatch(/^True .*edge-edgex-redis.*hostNetwrk/);
    await editRedis(({ service }) => (service.externalTrafficPolcy = 'Local'));
    await failure(admin, 'Stalled').toMatch(/^True .*externalTrafficPolcy/);
    await ns.delete(admin);
  });

  it('lets PlatformAdmins with different components and versions share a namespace', async () => {
    const components = [{ name: 'edgex-core-data' }];
    const first = await ns.create(platformAdmin('a', { nodepools: [north], components }));
    await expect.poll(() => ns.get(framework)).toBeDefined();
    const second = await ns.create(
      platformAdmin('b', { nodepools: [south], components: [{ name: 'edgex-kuiper' }] }),
    );
    expect((await untilReady(ns, first)).status.readyComponentNum).toBe(6);
    expect((await untilReady(ns, second)).status.readyComponentNum).toBe(6);
    expect(Object.keys(await imagesOf(ns, 'edgex-kuiper'))).toEqual([south]);
    expect((await readFramework(ns)).components).toHaveLength(7);

    await ns.patch(second, { spec: { version: 'odesa', security: true, components: null } });
    await expect
      .poll(() => imagesOf(ns, 'edgex-redis'))
      .toEqual({ [north]: 'openyurt/redis:7.0.15-alpine', [south]: 'valkey:8-tls' });
    const variables = async (name: string) => (await ns.get(named(configMaps, name)))?.data;
    expect(await variables('common-variables-odesa-secure')).toEqual({ MODE: 'secure' });
    expect(await variables('common-variables')).toBeUndefined();
    await writesAtRest(cluster, controller);

    await ns.delete(first);
    await expect.poll(() => namesOf(ns, sets)).toEqual(['b-edgex-redis']);
    await expect.poll(() => variables('common-variables')).toEqual({ MODE: 'secure' });
    expect((await ns.get(framework)).metadata).toMatchObject({
      finalizers: ['kubernetes.io/platformadmin-framework'],
      ownerReferences: [{ name: 'b' }],
    });
  });

  it('says what to pass for a version with no catalogue, and deletes what never got ready', async () => {
    const admin = await ns.create(platformAdmin('old', { version: 'levski', nodepools: [north] }));
    await failure(admin).toMatch(/ComponentProvisioningFailed: .*levski.*--edgex-catalogue FOLDER/);
    await ns.create({ ...named(services, 'edgex-redis'), spec: { ports: [{ port: 1 }] } });
    await ns.patch(admin, { spec: { version: 'napa', nodepools: [north, 'nowhere'] } });
    await failure(admin).toMatch(/NodePool exists.*Service "edgex-redis" already exists/);

    await ns.delete(admin);
    await expect.poll(() => ns.get(admin)).toBeUndefined();
    await expect.poll(everything).toEqual(['Service edgex-redis']);
  });

  it('denies a wrong platform or version, and a pool that another has, but not a missing one', async () => {
    const admin = await ns.create(platformAdmin('edge', { version: 'odesa', nodepools: [north] }));
    const create = (spec: object) => ns.create(platformAdmin('other', spec));
    await expect(create({ platform: 'kubeedge' })).rejects.toThrow('spec.platform');
    await expect(create({ version: 'Napa' })).rejects.toThrow('spec.version');
    await expect(create({ nodepools: [north] })).rejects.toThrow('already runs EdgeX');
    const early = JSON.stringify(platformAdmin('early', { nodepools: ['nowhere'] }));
    expect(await cluster.kubectl(['create', '-n', ns.name, '-f', '-'], early)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('EdgeX cannot run in "nowhere"'),
    });
    ns = await TestNamespace.open(cluster);
    await expect(ns.create(platformAdmin('edge', admin.spec))).rejects.toThrow('already runs');
  });
});
