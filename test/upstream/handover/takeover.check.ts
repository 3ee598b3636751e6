import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installCrds, TestController } from '../../controller/harness.js';
import { until } from '../../harness/until.js';
import { buildFromEnvironment } from '../chart.js';
import { daemon, poolNames, pools, resource, templateOf, yamlOf } from './fleet.js';
import { Installation } from './installation.js';

const betaSet = (name: string, workload: object) =>
  resource('apps.openyurt.io/v1beta1 YurtAppSet', name, {
    spec: { nodepoolSelector: { matchLabels: { site: 'shop' } }, workload },
  });
const site = { name: 'SITE', value: '{{nodepool-name}}' };
const addSite = { operation: 'add', path: '/spec/template/spec/containers/0/env/-', value: site };
const shop = (imageInPorto: string) =>
  betaSet('shop', {
    workloadTemplate: { deploymentTemplate: templateOf('shop') },
    workloadTweaks: [
      { pools: poolNames, tweaks: { replicas: 2, patches: [addSite] } },
      {
        pools: ['porto'],
        tweaks: { containerImages: [{ name: 'shop', targetImage: imageInPorto }] },
      },
    ],
  });
const claim = {
  metadata: { name: 'data' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
};
const ledger = betaSet('ledger', {
  workloadTemplate: {
    statefulSetTemplate: templateOf('ledger', {
      serviceName: 'ledger',
      volumeClaimTemplates: [claim],
    }),
  },
});
const edgex = (...components: string[]) =>
  resource('iot.openyurt.io/v1beta1 PlatformAdmin', 'edgex', {
    spec: {
      version: 'napa',
      nodepools: ['porto'],
      components: components.map((name) => ({ name })),
    },
  });

// Each test goes on from where the one before it stopped.
describe('a fleet that OpenYurt 1.7 has made', () => {
  let openyurt: Installation;
  let ours: TestController;
  let pods: Map<string, string>;

  const apply = (flags: string, ...objects: object[]) =>
    openyurt.must(
      `kubectl yurt apply ${flags} -f ${openyurt.write('in.yaml', yamlOf(...objects))}`,
    );
  const runControllers = (list: string) =>
    openyurt.must(
      `helm upgrade yurt-manager openyurt-1.7/charts/yurt-manager -n kube-system --force-conflicts --set-string 'controllers=${list.replaceAll(',', '\\,')}'`,
    );
  const states = () =>
    ['yurtappset', 'platformadmin', 'yurtappdaemon'].map((name) => ours.stateOf(name));
  const claims = async () => (await openyurt.list('pvc')).map(({ metadata }) => metadata.uid);

  beforeAll(async () => {
    openyurt = await Installation.open(buildFromEnvironment());
    const daemons = buildCrds().filter(({ spec }) => spec.names.kind === 'YurtAppDaemon');
    await installCrds(openyurt.cluster, daemons);
    await apply('--wait', ...pools('v1beta2'), shop('shop:2'), edgex());
    await apply('', ledger);
    await until('each pool has its claim', async () => (await claims()).length === 3);
  });
  afterAll(() => openyurt.close());

  test('apply --wait waits for a component that is added to a PlatformAdmin', async () => {
    openyurt.holdsPods = true;
    const file = openyurt.write('edgex.yaml', yamlOf(edgex('edgex-device-virtual')));
    const early = await openyurt.sh(`kubectl yurt apply --wait --timeout 10s -f ${file}`);
    expect(early.status, early.stdout + early.stderr).toBe(1);
    expect(early.stdout + early.stderr).toContain('edgex-device-virtual');
    openyurt.holdsPods = false;
    await openyurt.must(`kubectl yurt apply --wait -f ${file}`);
    expect([...(await openyurt.settledPods()).values()]).toContain('edgex-device-virtual in porto');
  });

  test('our controller runs daemons beside it, and leaves it the rest', async () => {
    pods = await openyurt.settledPods();
    ours = await TestController.start(openyurt.cluster);
    await expect.poll(states).toEqual(['waiting', 'waiting', 'running']);
    await apply('--wait', daemon('agent'));
    expect(await openyurt.restartedSince(pods)).toEqual([]);
    const file = openyurt.write('edit.yaml', yamlOf(shop('shop:3')));
    const { stdout } = await openyurt.sh(`kubectl yurt diff -f ${file}`);
    expect(stdout).toMatch(/3 (pools )?restart/);
  });

  test('is taken over with no restart', async () => {
    pods = await openyurt.settledPods();
    const before = await claims();
    await runControllers('-yurtappset,-platformadmin,-nodelifecycle,*');
    await expect.poll(states).toEqual(['running', 'running', 'running']);
    await ours.idle();
    await openyurt.must(
      'kubectl wait --for=condition=Ready yurtappsets,platformadmins --all --timeout=120s',
    );
    expect(await openyurt.restartedSince(pods)).toEqual([]);
    expect((await openyurt.settledPods()).size).toBe(pods.size);
    expect(await claims()).toEqual(before);
  });

  test('then restarts only the pool whose tweak is edited', async () => {
    await apply('--wait', shop('shop:3'));
    expect(await openyurt.restartedSince(pods)).toEqual(['shop in porto']);
  });

  test('is handed back with no restart', async () => {
    pods = await openyurt.settledPods();
    const before = await claims();
    await runControllers('-nodelifecycle,*');
    await expect.poll(states).toEqual(['waiting', 'waiting', 'running']);
    expect(await openyurt.restartedSince(pods)).toEqual([]);
    expect((await openyurt.settledPods()).size).toBe(pods.size);
    expect(await claims()).toEqual(before);
    expect(ours.errors).toEqual([]);
  });

  test('and the manager runs it again, which restarts every pool for that edit', async () => {
    await apply('--wait', shop('shop:4'));
    expect(await openyurt.restartedSince(pods)).toEqual(poolNames.map((pool) => `shop in ${pool}`));
  });
});
