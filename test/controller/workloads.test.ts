import { convertObject } from '@yurt-toolkit/core/kinds';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { version } from '../cluster/objects.js';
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
  Site,
  statefulSets,
} from './site.js';
import { drift } from './suites/drift.js';
import { faults } from './suites/faults.js';
import { takeover } from './suites/takeover.js';
import { useController, writesAtRest } from './use-controller.js';

describe.skipIf(lacksCluster(version))('the workload controllers, on our CRDs', () => {
  const cluster = useCluster({ crds: true, controllerManager: true });
  const controller = useController(cluster, ['--controllers=yurtappset,yurtappdaemon']);
  let site: Site;
  const pools = ['north', 'south'];

  beforeAll(async () => {
    site = await Site.open(cluster);
    for (const name of pools) await site.create(nodePool(name, { tier: 'edge' }));
    await controller.current.idle();
  });
  beforeEach(async () => {
    site = await Site.open(cluster);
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
    const set = await site.run(manifest);
    const cwd = folderWith({ 'set.json': JSON.stringify(manifest) });
    const printed = await yurt(['render', 'set.json', '--openyurt-version=embedded', '-ojson'], {
      cwd,
    });
    const live = await site.list(deployments);
    expect(live).toMatchObject(JSON.parse(printed.stdout).items);
    expect(live.map(({ spec }) => spec.replicas)).toEqual([2, 1]);
    const { currentRevision } = set.status;
    expect(live[0].metadata).toMatchObject({
      labels: { [poolLabel]: 'north', [setLabel]: 'web', [revisionLabel]: currentRevision },
      ownerReferences: [
        { apiVersion: beta, uid: set.metadata.uid, controller: true, blockOwnerDeletion: true },
      ],
    });
    expect(await site.list(revisions)).toMatchObject([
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
      .poll(() => site.events(set))
      .toContainEqual(expect.stringMatching(/^Normal Successful CreateWorkload: .*"north"/));

    const statusWithReadyPods = async () => (await site.readyPods(), (await site.get(set)).status);
    await expect
      .poll(statusWithReadyPods)
      .toMatchObject({ readyWorkloads: 2, updatedWorkloads: 2 });
    expect(await site.condition(set, 'AppReady')).toMatchObject({ status: 'True' });
    expect((await site.get(set)).status.conditions.slice(3)).toMatchObject([
      { type: 'Ready', status: 'True', message: 'Ready in 2 pools: "north" and "south".' },
      { type: 'Reconciling', status: 'False' },
      { type: 'Stalled', status: 'False' },
    ]);

    await site.delete(set);
    await expect
      .poll(async () => [...(await site.pools()), ...(await site.list(revisions))])
      .toEqual([]);
  });

  it('never lets a new or a broken resource pass for healthy', async () => {
    const created = await site.create(betaSet({ pools: ['north', 'nroth'] }));
    expect((await site.get(created)).status).toHaveProperty('observedGeneration');
    await site.observed(created);
    expect(await site.condition(created, 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('There is no NodePool "nroth"'),
    });
    const metadata = { name: 'unseen', annotations: { 'yurt-toolkit/migrating': 'true' } };
    const unseen = await site.create({ ...daemon({}), metadata });
    expect((await site.get(unseen)).status.observedGeneration).toBe(-1);
  });

  it('runs StatefulSets, follows their status, and brings one back to its volumes', async () => {
    const set = await site.run(
      betaSet({ pools: ['north'] }, { statefulSetTemplate: statefulTemplate() }),
    );
    const readyWorkloads = async () => (
      await site.readyPods(),
      (await site.get(set)).status.readyWorkloads
    );
    await expect.poll(readyWorkloads).toBe(1);
    const claims = () => site.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' });
    const [{ north }, claimed] = [await site.byPool(statefulSets), await claims()];
    await site.delete(north);
    await expect
      .poll(async () => (await site.get(north))?.metadata.uid ?? north.metadata.uid)
      .not.toBe(north.metadata.uid);
    const statefulSetTemplate = statefulTemplate(
      { image: 'nginx:1.28' },
      { updateStrategy: { type: 'OnDelete' } },
    );
    await site.edit(set, { spec: { workload: { workloadTemplate: { statefulSetTemplate } } } });
    expect((await site.get(north)).spec).toMatchObject({
      updateStrategy: { type: 'OnDelete' },
      template: { spec: { containers: [{ image: 'nginx:1.28' }] } },
    });
    await site.edit(set, { ...confirming('north'), spec: { pools: [] } });
    expect(await site.pools(statefulSets)).toEqual([]);
    expect(claimed).toHaveLength(1);
    expect(await claims()).toEqual(claimed);
  });

  it('follows pools as they are created, relabelled and deleted', async () => {
    const tweaks = [
      { nodepoolSelector: { matchLabels: { size: 'big' } }, tweaks: { replicas: 3 } },
    ];
    const selector = { nodepoolSelector: { matchLabels: { site: site.name } } };
    const set = await site.run(betaSet(selector, undefined, tweaks));
    expect(await site.condition(set, 'PoolFound')).toMatchObject({
      status: 'False',
      reason: 'NoFindPools',
    });
    const pool = await site.create(nodePool(site.name, { site: site.name }));
    await expect.poll(() => site.pools()).toEqual([site.name]);
    await site.patch(pool, { metadata: { labels: { size: 'big' } } });
    await expect.poll(() => site.list(deployments)).toMatchObject([{ spec: { replicas: 3 } }]);
    await site.edit(set, { spec: { pools: ['north'] } });
    await site.patch(pool, { metadata: { labels: { site: null } } });
    await expect.poll(() => site.pools()).toEqual(['north']);
    await site.patch(pool, { metadata: { labels: { site: site.name } } });
    await expect.poll(() => site.pools()).toEqual(['north', site.name]);
    await site.delete(pool);
    await expect.poll(() => site.pools()).toEqual(['north']);
    await expect.poll(() => site.condition(set, 'AppDeleted')).toMatchObject({ status: 'True' });
  });

  it('restarts pods only in the pools whose pod template changed', async () => {
    const set = await site.run(betaSet({ pools }));
    const before = await site.byPool();
    const workloadTweaks = [
      { pools: ['north'], tweaks: { replicas: 2 } },
      {
        pools: ['south'],
        tweaks: { containerImages: [{ name: 'web', targetImage: 'nginx:1.28' }] },
      },
    ];
    const { currentRevision } = (await site.edit(set, { spec: { workload: { workloadTweaks } } }))
      .status;
    const { north, south } = await site.byPool();
    expect(currentRevision).not.toBe(set.status.currentRevision);
    expect(north.spec).toEqual({ ...before.north.spec, replicas: 2 });
    expect(north.metadata.labels[revisionLabel]).toBe(currentRevision);
    expect(south.spec.template.metadata.labels[revisionLabel]).toBe(currentRevision);
    await expect.poll(() => site.pools(replicaSets)).toEqual(['north', 'south', 'south']);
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
    const set = await site.run(betaSet({ pools: ['north'] }, { deploymentTemplate: full }));
    await site.edit(set, newTemplate(set, template({}, { strategy: { type: 'Recreate' } })));
    const { spec } = (await site.byPool()).north;
    expect(spec.strategy).toEqual({ type: 'Recreate' });
    expect(spec.template.spec.nodeSelector).toEqual({ [nodeLabel]: 'north' });
    expect(JSON.stringify(spec)).not.toMatch(/minReadySeconds|serviceAccount|"env"|"ports"/);
  });

  it('keeps revisions up to the limit, and renumbers one that comes back', async () => {
    const set = await site.run(betaSet({ pools: ['north'], revisionHistoryLimit: 3 }));
    const names = [];
    for (const tag of ['a', 'b', 'c', 'd', 'b']) {
      const edited = await site.edit(set, newTemplate(set, template({ image: `nginx:${tag}` })));
      names.push(edited.status.currentRevision);
    }
    const history = async () =>
      Object.fromEntries(
        (await site.list(revisions)).map(({ metadata, revision }) => [revision, metadata.name]),
      );
    expect(await history()).toEqual({ 4: names[2], 5: names[3], 6: names[1] });
    await site.edit(set, { spec: { revisionHistoryLimit: 0 } });
    expect(await history()).toEqual({ 6: names[1] });
  });

  it("raises collisionCount when other data has the revision's name", async () => {
    const name = (await site.run(betaSet({ pools: [] }))).status.currentRevision;
    const other = await Site.open(cluster);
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
    const set = await site.run(convertObject(written, beta) as never);
    expect(set.status).toMatchObject({ totalWorkloads: 1 });
    expect((await site.byPool()).nowhere.spec).toMatchObject({
      replicas: 1,
      minReadySeconds: 7,
      template: {
        spec: { tolerations, affinity: {}, containers: [{ imagePullPolicy: 'Always' }] },
      },
    });

    const before = (await site.byPool()).nowhere.spec;
    await site.edit(set, { spec: { pools: ['north'] } });
    expect(await site.condition(set, 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('spec.legacy'),
    });
    expect(await site.list(deployments)).toMatchObject([{ spec: before }]);
    await site.edit(set, { spec: { legacy: null } });
    expect(await site.pools()).toEqual(['north']);
  });

  it("gives a YurtAppDaemon's pods the tolerations for their pool's taints, and takes them back", async () => {
    const taints = [{ key: 'edge', value: 'yes', effect: 'NoSchedule' }];
    const pool = await site.create(nodePool(site.name, { site: site.name }, { taints }));
    const { status } = await site.run(daemon({ site: site.name }));
    const [{ metadata }] = await site.list(deployments);
    expect(status).toMatchObject({
      nodepools: [site.name],
      templateType: 'Deployment',
      workloadSummary: [{ workloadName: metadata.name, readyReplicas: 0 }],
      conditions: [
        { type: 'WorkLoadProvisioned', status: 'True' },
        { type: 'WorkLoadUpdated', status: 'True' },
        { type: 'Ready', status: 'False' },
        { type: 'Reconciling', status: 'True', message: `Waiting for 1 pool: "${site.name}".` },
        { type: 'Stalled', status: 'False' },
      ],
    });
    const tolerations = async () =>
      (await site.list(deployments))[0].spec.template.spec.tolerations;
    expect(await tolerations()).toEqual([
      { key: 'edge', operator: 'Exists', effect: 'NoSchedule' },
    ]);
    await site.patch(pool, { spec: { taints: null } });
    await expect.poll(tolerations).toBeUndefined();
  });

  it("replaces a YurtAppDaemon's Deployments when its template becomes a StatefulSet's", async () => {
    const made = await site.run(daemon({ tier: 'edge' }));
    const workloadTemplate = { deploymentTemplate: null, statefulSetTemplate: statefulTemplate() };
    const { status } = await site.edit(made, { spec: { workloadTemplate } });
    expect([await site.pools(), await site.pools(statefulSets)]).toEqual([[], pools]);
    expect(status.templateType).toBe('StatefulSet');
  });

  it('leaves a resource alone while it is being migrated', async () => {
    const set = await site.run(betaSet({ pools }));
    const mark = (value: string | null) => ({ annotations: { 'yurt-toolkit/migrating': value } });
    const marked = await controller.current.afterReconciling(() =>
      site.patch(set, { metadata: mark('true'), spec: { pools: ['north'] } }),
    );
    expect(await site.pools()).toEqual(pools);
    expect(await site.get(set)).toEqual(marked);
    await site.edit(set, { metadata: mark(null) });
    expect(await site.pools()).toEqual(['north']);
  });

  describe('and edits by others', () => drift(() => site, controller));
  describe('and what cannot run', () => faults(() => site));
  describe('and workloads that they did not make', () => takeover(() => site, controller));

  it('writes nothing at rest, even after a restart', async () => {
    const writes = await writesAtRest(cluster, controller);
    await controller.restart();
    await expect
      .poll(async () => (await controller.current.probe('/metrics')).text())
      .toMatch(/reconcile_total\{controller="yurtappset",result="success"\} \d\d/);
    expect(await writesAtRest(cluster, controller)).toBe(writes);
  });
});
