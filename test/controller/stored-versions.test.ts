import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { yurt } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';
import { installCrds } from './harness.js';
import { alpha, alphaSet, beta, daemon, nodePool, template, topologyPool } from './resources.js';
import { deployments, revisions, TestNamespace, statefulSets } from './namespace.js';
import { useController, writesAtRest } from './use-controller.js';

/** Our CRDs, but with YurtAppSets stored and served in this version alone. */
function crdsStoring(stored: string) {
  return buildCrds().map((crd) => {
    if (crd.spec.names.kind !== 'YurtAppSet') return crd;
    const versions = crd.spec.versions.map((each) => ({
      ...each,
      served: each.name === stored,
      storage: each.name === stored,
    }));
    return { ...crd, spec: { ...crd.spec, versions } };
  });
}

const overriderCrd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'yurtappoverriders.apps.openyurt.io' },
  spec: {
    group: 'apps.openyurt.io',
    scope: 'Namespaced',
    names: { kind: 'YurtAppOverrider', plural: 'yurtappoverriders' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
        },
      },
    ],
  },
};

describe.skipIf(lacksCluster())('the workload controllers, where v1alpha1 is stored', () => {
  const cluster = useCluster({ crds: crdsStoring('v1alpha1'), controllerManager: true });
  const controller = useController(cluster, ['--controllers=yurtappset,yurtappdaemon']);
  let ns: TestNamespace;
  const specs = async () =>
    (await ns.list(deployments)).map(({ metadata, spec }) => [metadata.uid, spec]);

  beforeAll(async () => {
    ns = await TestNamespace.open(cluster);
    for (const name of ['north', 'south']) await ns.create(nodePool(name, { tier: 'edge' }));
    await controller.current.idle();
  });
  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });

  it('run a StatefulSet whose selector is mis-indented, in a pool that is no NodePool', async () => {
    const statefulSetTemplate = template(
      {},
      { selector: null, matchLabels: { app: 'web' }, serviceName: 'web' },
    );
    const set = await ns.run(
      alphaSet([topologyPool('harbour', { replicas: 1 })], { statefulSetTemplate }),
    );
    expect(await ns.list(statefulSets)).toMatchObject([
      { spec: { replicas: 1, selector: { matchLabels: { app: 'web' } } } },
    ]);
    await expect
      .poll(async () => (await ns.readyPods(), (await ns.get(set)).status))
      .toMatchObject({
        templateType: 'StatefulSet',
        replicas: 1,
        readyReplicas: 1,
        poolReplicas: { harbour: 1 },
        workloadSummary: [{ replicas: 1, readyReplicas: 1, availableCondition: 'True' }],
        conditions: expect.arrayContaining([
          expect.objectContaining({ type: 'PoolProvisioned', status: 'True' }),
        ]),
      });
  });

  it('leave unset replicas to an autoscaler, and are at rest with a patch of replicas', async () => {
    const patched = topologyPool('south', { replicas: 1, patch: { spec: { replicas: 2 } } });
    const set = await ns.run(alphaSet([topologyPool('north'), patched]));
    await ns.patch((await ns.byPool()).north, { spec: { replicas: 3 } }, '/scale');
    await writesAtRest(cluster, controller);
    expect((await ns.get(set)).status.poolReplicas).toEqual({ north: 3, south: 2 });
    await ns.edit(set, { spec: { topology: { pools: [patched] } } });
    expect(await ns.pools()).toEqual(['south']);
  });

  it.each([
    ['YurtAppSet', alphaSet([topologyPool('north'), topologyPool('south')]), 'PoolFailure'],
    ['YurtAppDaemon', daemon({ tier: 'edge' }), 'WorkLoadFailure'],
  ])("honour a %s's overrider once that CRD exists", async (kind, resource, failure) => {
    const owner = await ns.run(resource);
    const before = await specs();
    await installCrds(cluster, [overriderCrd]);
    const items = [{ image: { containerName: 'web', imageClaim: 'nginx:1.28' } }];
    const overrider = await ns.create({
      apiVersion: alpha,
      kind: 'YurtAppOverrider',
      metadata: { name: 'newer' },
      subject: { kind, name: 'web' },
      entries: [{ pools: ['*', '-north'], items }],
    });
    const images = async () =>
      (await ns.list(deployments)).map(({ spec }) => spec.template.spec.containers[0].image);
    await expect.poll(images).toEqual(['nginx:1.27', 'nginx:1.28']);
    await expect.poll(() => ns.get(owner)).toMatchObject({ status: { overriderRef: 'newer' } });
    expect((await specs())[0]).toEqual(before[0]);

    await ns.patch(overrider, { entries: [{ pools: ['*'], items: [{ replicas: 'two' }] }] });
    await expect
      .poll(() => ns.condition(owner, failure))
      .toMatchObject({
        message: expect.stringContaining('YurtAppOverrider "newer", entries[0].items[0].replicas'),
      });
    expect(await images()).toEqual(['nginx:1.27', 'nginx:1.28']);
    await ns.delete(overrider);
    await expect.poll(specs).toEqual(before);
    await expect.poll(() => ns.condition(owner, failure)).toBeUndefined();
  });

  it('write nothing to a set that is read back empty, so that it survives the mistake', async () => {
    const set = await ns.run(alphaSet([topologyPool('north')]));
    const before = await specs();
    await writesAtRest(cluster, controller);
    const stored = await ns.get(set);
    await installCrds(cluster, crdsStoring('v1beta1'));
    await expect
      .poll(() => ns.events(set))
      .toContainEqual(expect.stringContaining('stored in another version'));
    await controller.current.idleFor(3);
    expect(await specs()).toEqual(before);
    await installCrds(cluster, crdsStoring('v1alpha1'));
    await expect.poll(() => ns.get(set)).toEqual(stored);
  });

  it('lose nothing when "install --upgrade" changes the stored version under them', async () => {
    const tolerations = [{ key: 'edge', operator: 'Exists' }];
    const pools = [
      topologyPool('north', { replicas: 2 }),
      topologyPool('harbour', { tolerations }),
    ];
    const old = await ns.run(alphaSet(pools));
    const before = await specs();
    const upgrade = await yurt(['install', '--upgrade', '--kubeconfig', cluster.kubeconfig], {
      cwd: cluster.folder,
    });
    expect(upgrade).toMatchObject({ status: 0 });

    const set = { ...old, apiVersion: beta };
    await expect.poll(() => ns.condition(set, 'PoolFound')).toMatchObject({ status: 'True' });
    await writesAtRest(cluster, controller);
    expect(await specs()).toEqual(before);
    expect((await ns.get(set)).status).toMatchObject({
      totalWorkloads: 2,
      currentRevision: old.status.currentRevision,
    });
    expect(await ns.condition(set, 'PoolProvisioned')).toBeUndefined();
    for (const { metadata } of [...(await ns.list(deployments)), ...(await ns.list(revisions))]) {
      expect(metadata.ownerReferences).toMatchObject([{ apiVersion: beta, uid: old.metadata.uid }]);
    }
  });
});
