import { convertObject } from '@yurt-toolkit/core/kinds';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { folderWith, yurt } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';
import {
  alphaSet,
  beta,
  betaSet,
  confirming,
  daemon,
  newTemplate,
  nodePool,
  statefulTemplate,
  template,
  topologyPool,
} from './resources.js';
import {
  deployments,
  nodeLabel,
  poolLabel,
  replicaSets,
  revisionLabel,
  revisions,
  setLabel,
  TestNamespace,
  statefulSets,
} from './namespace.js';
import { drift } from './suites/drift.js';
import { faults } from './suites/faults.js';
import { sites } from './suites/sites.js';
import { takeover } from './suites/takeover.js';
import { useController, writesAtRest } from './use-controller.js';

describe.skipIf(lacksCluster())('the workload controllers, on our CRDs', () => {
  const cluster = useCluster({ crds: true, controllerManager: true });
  const controller = useController(cluster, ['--controllers=yurtappset,yurtappdaemon']);
  let ns: TestNamespace;
  const pools = ['north', 'south'];

  beforeAll(async () => {
    ns = await TestNamespace.open(cluster);
    for (const name of pools) await ns.create(nodePool(name, { tier: 'edge' }));
    await controller.current.idle();
  });
  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });

  it('gives each pool the workload that "render" prints, and reports on it', async () => {
    const tweaks = [
      { pools: ['north'], tweaks: { replicas: 2 } },
      {
        pools: ['south'],
        tweaks: { containerImages: [{ name: 'web', targetImage: 'nginx:1.28' }] },
      },
    ];
    const manifest = betaSet({ pools }, undefined, tweaks);
    const set = await ns.run(manifest);
    const cwd = folderWith({ 'set.json': JSON.stringify(manifest) });
    const printed = await yurt(['render', 'set.json', '--openyurt-version=embedded', '-ojson'], {
      cwd,
    });
    const live = await ns.list(deployments);
    expect(live).toMatchObject(JSON.parse(printed.stdout).items);
    expect(live.map(({ spec }) => spec.replicas)).toEqual([2, 1]);
    const { currentRevision } = set.status;
    expect(live[0].metadata).toMatchObject({
      labels: { [poolLabel]: 'north', [setLabel]: 'web', [revisionLabel]: currentRevision },
      ownerReferences: [
        { apiVersion: beta, uid: set.metadata.uid, controller: true, blockOwnerDeletion: true },
      ],
    });
    expect(await ns.list(revisions)).toMatchObject([
      { metadata: { name: currentRevision, labels: { [setLabel]: 'web' } }, revision: 1 },
    ]);
    expect(set.status).toMatchObject({
      totalWorkloads: 2,
      readyWorkloads: 0,
      conditions: [
        { type: 'PoolFound', status: 'True', reason: 'FindPools' },
        { type: 'AppReady', status: 'False', reason: 'NotAllWorkloadsReady' },
        { type: 'AppDispatched', status: 'True' },
        { type: 'Ready', status: 'False' },
        {
          type: 'Reconciling',
          status: 'True',
          message: 'Waiting for 2 pools: "north" and "south".',
        },
        { type: 'Stalled', status: 'False' },
      ],
    });
    await expect
      .poll(() => ns.events(set))
      .toContainEqual(expect.stringMatching(/^Normal Successful CreateWorkload: .*"north"/));

    const statusWithReadyPods = async () => (await ns.readyPods(), (await ns.get(set)).status);
    await expect
      .poll(statusWithReadyPods)
      .toMatchObject({ readyWorkloads: 2, updatedWorkloads: 2 });
    expect(await ns.condition(set, 'AppReady')).toMatchObject({ status: 'True' });
    expect((await ns.get(set)).status.conditions.slice(3)).toMatchObject([
      { type: 'Ready', status: 'True', message: 'Ready in 2 pools: "north" and "south".' },
      { type: 'Reconciling', status: 'False' },
      { type: 'Stalled', status: 'False' },
    ]);

    await ns.delete(set);
    await expect
      .poll(async () => [...(await ns.pools()), ...(await ns.list(revisions))])
      .toEqual([]);
  });

  it('never lets a new or a broken resource pass for healthy', async () => {
    const created = await ns.create(betaSet({ pools: ['north', 'nroth'] }));
    expect((await ns.get(created)).status).toHaveProperty('observedGeneration');
    await ns.observed(created);
    expect(await ns.condition(created, 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('There is no NodePool "nroth"'),
    });
    const metadata = { name: 'unseen', annotations: { 'yurt-toolkit/migrating': 'true' } };
    const unseen = await ns.create({ ...daemon({}), metadata });
    expect((await ns.get(unseen)).status.observedGeneration).toBe(-1);
  });

  it('runs StatefulSets, follows their status, and brings one back to its volumes', async () => {
    const set = await ns.run(
      betaSet({ pools: ['north'] }, { statefulSetTemplate: statefulTemplate() }),
    );
    const readyWorkloads = async () => (
      await ns.readyPods(),
      (await ns.get(set)).status.readyWorkloads
    );
    await expect.poll(readyWorkloads).toBe(1);
    const claims = () => ns.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' });
    const [{ north }, claimed] = [await ns.byPool(statefulSets), await claims()];
    await ns.delete(north);
    await expect
      .poll(async () => (await ns.get(north))?.metadata.uid ?? north.metadata.uid)
      .not.toBe(north.metadata.uid);
    const statefulSetTemplate = statefulTemplate(
      { image: 'nginx:1.28' },
      { updateStrategy: { type: 'OnDelete' } },
    );
    await ns.edit(set, { spec: { workload: { workloadTemplate: { statefulSetTemplate } } } });
    expect((await ns.get(north)).spec).toMatchObject({
      updateStrategy: { type: 'OnDelete' },
      template: { spec: { containers: [{ image: 'nginx:1.28' }] } },
    });
    await ns.edit(set, { ...confirming('north'), spec: { pools: [] } });
    expect(await ns.pools(statefulSets)).toEqual([]);
    expect(claimed).toHaveLength(1);
    expect(await claims()).toEqual(claimed);
  });

  it('follows pools as they are created, relabelled and deleted', async () => {
    const tweaks = [
      { nodepoolSelector: { matchLabels: { size: 'big' } }, tweaks: { replicas: 3 } },
    ];
    const selector = { nodepoolSelector: { matchLabels: { site: ns.name } } };
    const set = await ns.run(betaSet(selector, undefined, tweaks));
    expect(await ns.condition(set, 'PoolFound')).toMatchObject({
      status: 'False',
      reason: 'NoFindPools',
    });
    const pool = await ns.create(nodePool(ns.name, { site: ns.name }));
    await expect.poll(() => ns.pools()).toEqual([ns.name]);
    await ns.patch(pool, { metadata: { labels: { size: 'big' } } });
    await expect.poll(() => ns.list(deployments)).toMatchObject([{ spec: { replicas: 3 } }]);
    await ns.edit(set, { spec: { pools: ['north'] } });
    await ns.patch(pool, { metadata: { labels: { site: null } } });
    await expect.poll(() => ns.pools()).toEqual(['north']);
    await ns.patch(pool, { metadata: { labels: { site: ns.name } } });
    await expect.poll(() => ns.pools()).toEqual(['north', ns.name]);
    await ns.delete(pool);
    await expect.poll(() => ns.pools()).toEqual(['north']);
    await expect.poll(() => ns.condition(set, 'AppDeleted')).toMatchObject({ status: 'True' });
  });

  it('restarts pods only in the pools whose pod template changed', async () => {
    const set = await ns.run(betaSet({ pools }));
    const before = await ns.byPool();
    const workloadTweaks = [
      { pools: ['north'], tweaks: { replicas: 2 } },
      {
        pools: ['south'],
        tweaks: { containerImages: [{ name: 'web', targetImage: 'nginx:1.28' }] },
      },
    ];
    const { currentRevision } = (await ns.edit(set, { spec: { workload: { workloadTweaks } } }))
      .status;
    const { north, south } = await ns.byPool();
    expect(currentRevision).not.toBe(set.status.currentRevision);
    expect(north.spec).toEqual({ ...before.north.spec, replicas: 2 });
    expect(north.metadata.labels[revisionLabel]).toBe(currentRevision);
    expect(south.spec.template.metadata.labels[revisionLabel]).toBe(currentRevision);
    await expect.poll(() => ns.pools(replicaSets)).toEqual(['north', 'south', 'south']);
  });

  it('removes what the template drops, with the defaults that came with it', async () => {
    const container = {
      env: [
        { name: 'A', value: '1' },
        { name: 'A', value: '2' },
      ],
      ports: [{ containerPort: 80 }],
    };
    const full = template(
      container,
      { minReadySeconds: 5 },
      { serviceAccountName: 'web', nodeSelector: { disk: 'ssd' } },
    );
    const set = await ns.run(betaSet({ pools: ['north'] }, { deploymentTemplate: full }));
    await ns.edit(set, newTemplate(set, template({}, { strategy: { type: 'Recreate' } })));
    const { spec } = (await ns.byPool()).north;
    expect(spec.strategy).toEqual({ type: 'Recreate' });
    expect(spec.template.spec.nodeSelector).toEqual({ [nodeLabel]: 'north' });
    expect(JSON.stringify(spec)).not.toMatch(/minReadySeconds|serviceAccount|"env"|"ports"/);
  });

  it('keeps revisions up to the limit, and renumbers one that comes back', async () => {
    const set = await ns.run(betaSet({ pools: ['north'], revisionHistoryLimit: 3 }));
    const names = [];
    for (const tag of ['a', 'b', 'c', 'd', 'b']) {
      const edited = await ns.edit(set, newTemplate(set, template({ image: `nginx:${tag}` })));
      names.push(edited.status.currentRevision);
    }
    const history = async () =>
      Object.fromEntries(
        (await ns.list(revisions)).map(({ metadata, revision }) => [revision, metadata.name]),
      );
    expect(await history()).toEqual({ 4: names[2], 5: names[3], 6: names[1] });
    await ns.edit(set, { spec: { revisionHistoryLimit: 0 } });
    expect(await history()).toEqual({ 6: names[1] });
  });

  it("raises collisionCount when other data has the revision's name", async () => {
    const name = (await ns.run(betaSet({ pools: [] }))).status.currentRevision;
    const other = await TestNamespace.open(cluster);
    await other.create({ ...revisions, metadata: { name }, data: { other: true }, revision: 1 });
    const { status } = await other.run(betaSet({ pools: [] }));
    expect(status.collisionCount).toBe(1);
    expect(status.currentRevision).not.toBe(name);
  });

  it('runs a set that was written as v1alpha1 as it was written', async () => {
    const tolerations = [{ key: 'edge', operator: 'Exists' }];
    const written = alphaSet([
      topologyPool('nowhere', { tolerations, patch: { spec: { minReadySeconds: 7 } } }),
    ]);
    const set = await ns.run(convertObject(written, beta) as never);
    expect(set.status).toMatchObject({ totalWorkloads: 1 });
    expect((await ns.byPool()).nowhere.spec).toMatchObject({
      replicas: 1,
      minReadySeconds: 7,
      template: {
        spec: { tolerations, affinity: {}, containers: [{ imagePullPolicy: 'Always' }] },
      },
    });

    const before = (await ns.byPool()).nowhere.spec;
    await ns.edit(set, { spec: { pools: ['north'] } });
    expect(await ns.condition(set, 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('spec.legacy'),
    });
    expect(await ns.list(deployments)).toMatchObject([{ spec: before }]);
    await ns.edit(set, { spec: { legacy: null } });
    expect(await ns.pools()).toEqual(['north']);
  });

  it("gives a YurtAppDaemon's pods the tolerations for their pool's taints, and takes them back", async () => {
    const taints = [{ key: 'edge', value: 'yes', effect: 'NoSchedule' }];
    const pool = await ns.create(nodePool(ns.name, { site: ns.name }, { taints }));
    const { status } = await ns.run(daemon({ site: ns.name }));
    const [{ metadata }] = await ns.list(deployments);
    expect(status).toMatchObject({
      nodepools: [ns.name],
      templateType: 'Deployment',
      workloadSummary: [{ workloadName: metadata.name, readyReplicas: 0 }],
      conditions: [
        { type: 'WorkLoadProvisioned', status: 'True' },
        { type: 'WorkLoadUpdated', status: 'True' },
        { type: 'Ready', status: 'False' },
        { type: 'Reconciling', status: 'True', message: `Waiting for 1 pool: "${ns.name}".` },
        { type: 'Stalled', status: 'False' },
      ],
    });
    const tolerations = async () => (await ns.list(deployments))[0].spec.template.spec.tolerations;
    expect(await tolerations()).toEqual([
      { key: 'edge', operator: 'Exists', effect: 'NoSchedule' },
    ]);
    await ns.patch(pool, { spec: { taints: null } });
    await expect.poll(tolerations).toBeUndefined();
  });

  it("replaces a YurtAppDaemon's Deployments when its template becomes a StatefulSet's", async () => {
    const made = await ns.run(daemon({ tier: 'edge' }));
    const workloadTemplate = { deploymentTemplate: null, statefulSetTemplate: statefulTemplate() };
    const { status } = await ns.edit(made, { spec: { workloadTemplate } });
    expect([await ns.pools(), await ns.pools(statefulSets)]).toEqual([[], pools]);
    expect(status.templateType).toBe('StatefulSet');
  });

  it('leaves a resource alone while it is being migrated', async () => {
    const set = await ns.run(betaSet({ pools }));
    const mark = (value: string | null) => ({ annotations: { 'yurt-toolkit/migrating': value } });
    const marked = await controller.current.afterReconciling(() =>
      ns.patch(set, { metadata: mark('true'), spec: { pools: ['north'] } }),
    );
    expect(await ns.pools()).toEqual(pools);
    expect(await ns.get(set)).toEqual(marked);
    await ns.edit(set, { metadata: mark(null) });
    expect(await ns.pools()).toEqual(['north']);
  });

  describe('and edits by others', () => drift(() => ns, controller));
  describe('and what cannot run', () => faults(() => ns));
  describe('and single sites', () =>
    sites(
      () => ns,
      () => cluster.kubeconfig,
    ));
  describe('and workloads that they did not make', () => takeover(() => ns, controller));

  it('writes nothing at rest, even after a restart', async () => {
    const writes = await writesAtRest(cluster, controller);
    await controller.restart();
    await expect
      .poll(async () => (await controller.current.probe('/metrics')).text())
      .toMatch(/reconcile_total\{controller="yurtappset",result="success"\} \d\d/);
    expect(await writesAtRest(cluster, controller)).toBe(writes);
  });
});
