import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { beforeEach, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { addNode } from '../playground/kubelet.js';
import { installCrds } from './harness.js';
import {
  betaSet,
  confirming,
  daemon,
  newTemplate,
  nodePool,
  statefulTemplate,
  template,
} from './resources.js';
import { deployments, nodeLabel, TestNamespace, statefulSets } from './namespace.js';
import { useController } from './use-controller.js';

describe.skipIf(lacksCluster())("a removal that needs the user's word", () => {
  const cluster = useCluster({ crds: true });
  const controller = useController(cluster, ['--controllers=yurtappset,yurtappdaemon']);
  let ns: TestNamespace;
  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });

  async function createPools(count: number) {
    const names = Array.from({ length: count }, (_, index) => `${ns.name}-${index}`);
    await Promise.all(names.map((name) => ns.create(nodePool(name, { site: ns.name }))));
    await controller.current.idle();
    return names;
  }

  const selecting = (value: string) => ({ nodepoolSelector: { matchLabels: { site: value } } });
  const label = (pool: string, value: string | null) =>
    ns.patch(nodePool(pool), { metadata: { labels: { site: value } } });
  const uids = async (kind = deployments) =>
    (await ns.list(kind)).map(({ metadata }) => metadata.uid);
  const stall = async (set) => {
    const { status, reason, message } = await ns.condition(set, 'Stalled');
    return status === 'True' ? `${reason}: ${message}` : undefined;
  };

  it.each([
    ['YurtAppSet', () => betaSet(selecting(ns.name))],
    ['YurtAppDaemon', () => daemon({ site: ns.name })],
  ])('is held for a typo in the selector of a %s, until that is undone', async (_, manifest) => {
    const pools = await createPools(2);
    const set = await ns.run(manifest());
    const before = await uids();
    await ns.edit(set, { spec: selecting('typo') });
    expect(await stall(set)).toMatch(/^RemovalHeld: .*it would leave no pool/);
    expect(await stall(set)).toContain(`yurt-toolkit/allow-removal: "${pools.join()}"`);
    await expect
      .poll(() => ns.events(set))
      .toContainEqual(expect.stringMatching(/^Warning RemovalHeld/));

    await ns.edit(set, { spec: selecting(ns.name) });
    expect([await stall(set), await ns.condition(set, 'RemovalHeld')]).toEqual([
      undefined,
      undefined,
    ]);
    expect(await uids()).toEqual(before);
  });

  it('lets the rest of the edit go on, and outlasts a restart', async () => {
    const pools = await createPools(5);
    const set = await ns.run(betaSet({ pools: pools.slice(0, 4) }));
    await ns.edit(set, [
      { op: 'replace', path: '/spec/pools', value: pools.slice(3) },
      ...newTemplate(set, template({ image: 'nginx:1.28' })),
    ]);
    await controller.restart();
    await controller.current.idleFor(3);
    const images = (await ns.list(deployments)).map(
      ({ spec }) => spec.template.spec.containers[0].image,
    );
    expect(images).toEqual(['1.27', '1.27', '1.27', '1.28', '1.28'].map((tag) => `nginx:${tag}`));
    expect(await stall(set)).toMatch(/3 pools .* more than two workloads/);
  });

  it('is confirmed for just the pools that are named, and not for the next slip', async () => {
    const [first, second] = await createPools(2);
    const set = await ns.run(betaSet(selecting(ns.name)));
    await ns.edit(set, { ...confirming(first!), spec: selecting('typo') });
    expect(await ns.pools()).toEqual([second]);

    await ns.edit(set, { spec: selecting(ns.name) });
    await ns.edit(set, { spec: selecting('typo') });
    expect(await ns.pools()).toEqual([first, second]);
    const offered = /allow-removal: "(.*?)"/.exec((await stall(set))!)![1]!;
    await ns.patch(set, confirming(offered));
    await expect.poll(() => ns.pools()).toEqual([]);
    await expect.poll(() => stall(set)).toMatch(/^NoPool/);
  });

  it('is confirmed by one word for many pools, which counts once', async () => {
    const pools = await createPools(70);
    const set = await ns.run(betaSet(selecting(ns.name)));
    await ns.edit(set, { spec: selecting('typo') });
    const offered = /allow-removal: "(\d+-pools:\w+)"/.exec((await stall(set))!)![1]!;
    await ns.patch(set, confirming(offered));
    await expect.poll(() => stall(set)).toMatch(/^NoPool/);
    expect(await ns.pools()).toEqual([]);

    await ns.edit(set, { spec: selecting(ns.name) });
    await ns.edit(set, { spec: selecting('typo') });
    expect(await stall(set)).toContain(`"${offered} # 2"`);
    expect(await ns.pools()).toHaveLength(pools.length);
  });

  it('counts pools that leave one by one', async () => {
    const pools = await createPools(5);
    const set = await ns.run(betaSet(selecting(ns.name)));
    const dropNext = async (index: number) => {
      await controller.current.afterReconciling(() => label(pools[index]!, null));
      await controller.current.idleFor(3);
    };
    await dropNext(0);
    await dropNext(1);
    await expect.poll(() => ns.pools()).toEqual(pools.slice(2));
    await dropNext(2);
    await expect.poll(() => stall(set)).toContain(`"${pools[2]}"`);

    // A new leader has counted nothing, and must still not let the third go.
    await controller.restart();
    await controller.current.idleFor(3);
    expect(await ns.pools()).toEqual(pools.slice(2));
  });

  it('is held if it would delete volume claims, by a flapping label or by scaling', async () => {
    const [first] = await createPools(2);
    const persistentVolumeClaimRetentionPolicy = { whenDeleted: 'Delete', whenScaled: 'Delete' };
    const workloadTemplate = (replicas: number) => ({
      statefulSetTemplate: statefulTemplate({}, { replicas, persistentVolumeClaimRetentionPolicy }),
    });
    const set = await ns.run(betaSet(selecting(ns.name), workloadTemplate(3)));
    const before = await uids(statefulSets);
    await label(first!, null);
    await expect.poll(() => stall(set)).toMatch(/it would delete volume claims/);
    await label(first!, ns.name);
    await expect.poll(() => stall(set)).toBeUndefined();
    expect(await uids(statefulSets)).toEqual(before);

    const replicas = async () => (await ns.list(statefulSets)).map(({ spec }) => spec.replicas);
    await ns.edit(set, { spec: { workload: { workloadTemplate: workloadTemplate(2) } } });
    expect(await replicas()).toEqual([3, 3]);
    await ns.patch(set, confirming(first!));
    await expect.poll(replicas).toEqual([2, 3]);
    await ns.edit(set, { spec: { workload: { workloadTemplate: workloadTemplate(1) } } });
    expect(await replicas()).toEqual([2, 3]);
  });

  it('waits for the last node that carries the label of a deleted NodePool', async () => {
    const pools = await createPools(2);
    const [gone = '', other] = pools;
    await addNode(cluster, gone, gone);
    const set = await ns.run(betaSet(selecting(ns.name)));
    await controller.current.afterReconciling(() => ns.delete(nodePool(gone)));
    await controller.current.idleFor(3);
    expect([await ns.pools(), await stall(set)]).toEqual([pools, undefined]);
    await ns.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    expect(await stall(set)).toMatch(/^NoPool: .*get no updates/);
    await ns.kubectl('label', 'node', gone, `${nodeLabel}-`);
    await expect.poll(() => ns.pools()).toEqual([other]);
  });

  // No garbage collector runs here, as if it had missed the deletion.
  it("is not needed for a set that is made again, which takes its predecessor's place", async () => {
    const pools = await createPools(2);
    await ns.delete(await ns.run(betaSet({ pools })));
    const before = await uids();
    const second = await ns.run(
      betaSet({ pools }, { deploymentTemplate: template({ image: 'nginx:1.28' }) }),
    );
    const ownedBy = ({ metadata: { uid } }) =>
      pools.map(() => ({ metadata: { ownerReferences: [{ uid }] } }));
    await expect.poll(() => ns.list(deployments)).toMatchObject(ownedBy(second));
    expect(await uids()).toEqual(before);

    await ns.delete(second);
    const reselected = JSON.parse(JSON.stringify(template()).replaceAll('"app"', '"name"'));
    const third = await ns.run(betaSet({ pools }, { deploymentTemplate: reselected }));
    await expect.poll(() => ns.list(deployments)).toMatchObject(ownedBy(third));
    await expect.poll(() => stall(third)).toBeUndefined();
  });

  it('is held while pools return to a new CRD without their labels', async () => {
    const pools = await createPools(3);
    const set = await ns.run(betaSet(selecting(ns.name)));
    const before = await uids();
    // The new CRD must be younger than the workloads, and times are in whole seconds.
    const created = (await ns.list(deployments)).map(({ metadata }) => metadata.creationTimestamp);
    await expect.poll(Date.now).toBeGreaterThan(Math.max(...created.map(Date.parse)) + 1000);
    await controller.restart();
    await ns.kubectl('delete', 'crd', 'nodepools.apps.openyurt.io');
    await expect.poll(() => stall(set)).toContain('nodepools.apps.openyurt.io is missing');
    await installCrds(cluster, buildCrds());
    await expect.poll(() => stall(set)).toMatch(/^RemovalHeld/);
    for (const name of pools) await ns.create(nodePool(name));
    for (const name of pools.slice(1)) await label(name, ns.name);
    await expect.poll(() => stall(set)).toMatch(/1 pool .*CRD was just installed again/);
    await controller.current.idleFor(3);
    await label(pools[0]!, ns.name);
    await expect.poll(() => stall(set)).toBeUndefined();
    expect(await uids()).toEqual(before);
  });
});
