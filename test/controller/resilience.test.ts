import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { installCrds, TestController } from './harness.js';
import { hangIn } from './third-party-webhooks.js';
import { loseAnswersToCreates, understateVersion } from './relay.js';
import {
  alpha,
  betaSet,
  confirming,
  daemon,
  newTemplate,
  nodePool,
  template,
} from './resources.js';
import { deployments, revisions, TestNamespace } from './namespace.js';

const leases = '/apis/coordination.k8s.io/v1/namespaces/kube-system/leases';
const leaseTime = () => new Date().toISOString().replace('Z', '000Z');
const fleet = Array.from({ length: 60 }, (_, index) => `pool-${10 + index}`);
const pools = fleet.slice(0, 2);
const idle = (image: string) => template({ image }, { replicas: 0 });

describe.skipIf(lacksCluster())('the workload controllers, when things go wrong', () => {
  const cluster = useCluster();
  let ns: TestNamespace;
  let started: TestController[] = [];

  async function start(...flags: string[]) {
    const usual = ['--controllers=-platformadmin,-nodepool,*', '--leader-elect-lease-duration=30s'];
    const controller = await TestController.start(cluster, [...usual, ...flags]);
    started.push(controller);
    return controller;
  }

  async function createPools(names: string[]) {
    await Promise.all(
      names.map((name) =>
        ns.create(nodePool(name, { tier: name < fleet[2]! ? 'first' : 'later' })),
      ),
    );
  }

  const uids = async () => (await ns.list(deployments)).map(({ metadata }) => metadata.uid);
  /** Each look takes a second on the controller's clock, so that no test waits out a Lease. */
  const stateOf = (controller: TestController) =>
    expect.poll(async () => (await controller.advanceClock(1), controller.stateOf('yurtappset')));
  const lease = async () => (await cluster.request('GET', `${leases}/yurt-toolkit`)).body.spec;

  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });
  afterEach(async () => {
    await Promise.all(started.map((controller) => controller.stop()));
    const errors = started.flatMap((controller) => controller.errors);
    started = [];
    for (const kind of [betaSet({}), daemon({})]) await cluster.request('DELETE', ns.path(kind));
    expect(errors).toEqual([]);
  });

  it('start with no CRD, say what is missing, and begin when it is installed', async () => {
    const controller = await start();
    expect(controller.logs).toContainEqual(
      expect.objectContaining({
        msg: expect.stringMatching(/yurtappsets.apps.openyurt.io is missing.*yurt install/),
      }),
    );
    expect((await controller.probe('/healthz')).status).toBe(200);
    await installCrds(cluster, buildCrds());
    cluster.startControllerManager('garbagecollector');
    await createPools(fleet);
    await ns.create(betaSet({ pools }));
    await expect.poll(() => ns.pools()).toEqual(pools);
  });

  it('run a YurtAppDaemon that was stored first, with no history limit, and keep 10 revisions', async () => {
    const stored = await ns.create(
      daemon({ tier: 'first' }, { deploymentTemplate: idle('nginx:0') }),
    );
    await start();
    await ns.observed(stored);
    expect(await ns.pools()).toEqual(pools);
    for (let tag = 1; tag <= 12; tag++)
      await ns.edit(stored, newTemplate(stored, idle(`nginx:${tag}`)));
    const numbers = (await ns.list(revisions)).map(({ revision }) => revision);
    expect(numbers.sort((a, b) => a - b)).toEqual([4, 5, 6, 7, 8, 9, 10, 11, 12, 13]);
    expect((await ns.get(stored)).spec).not.toHaveProperty('revisionHistoryLimit');
  });

  describe('end in exactly the desired workloads', () => {
    /** Disturbs a rollout that creates, updates and deletes, as soon as it has begun. */
    async function disturb(disturbance: () => Promise<unknown>) {
      const [before, after] = [fleet.slice(0, 40), fleet.slice(10)];
      const set = await ns.run(betaSet({ pools: before }, { deploymentTemplate: idle('nginx:1') }));
      const kept = (await uids()).slice(10);
      const [leader] = started;
      const lines = leader!.logs.length;
      await ns.patch(set, confirming(fleet.slice(0, 10).join()));
      const change = { op: 'replace', path: '/spec/pools', value: after };
      await ns.patch(set, [change, ...newTemplate(set, idle('nginx:2'))]);
      const hasBegun = () =>
        leader!.logs.slice(lines).some(({ msg }) => /^(Cre|Upd)ated/.test(msg));
      await expect.poll(hasBegun, { interval: 1 }).toBe(true);
      await disturbance();

      await ns.observed(set);
      await expect.poll(() => ns.pools()).toEqual(after);
      const images = async () =>
        (await ns.list(deployments)).map(({ spec }) => spec.template.spec.containers[0].image);
      await expect.poll(images).toEqual(after.map(() => 'nginx:2'));
      expect((await uids()).slice(0, kept.length)).toEqual(kept);
      expect(await ns.list(revisions)).toHaveLength(2);
    }

    it('after kill -9 in mid-rollout', async () => {
      const first = await start('--log-level=debug');
      await disturb(async () => {
        await first.kill();
        expect(await ns.pools()).toContain(fleet[0]);
        await stateOf(await start()).toBe('running');
      });
    });

    it('after a change of leader', async () => {
      const first = await start('--log-level=debug');
      const second = await start();
      expect(second.stateOf('yurtappset')).toBe('standby');
      await disturb(async () => {
        await first.kill();
        await stateOf(second).toBe('running');
      });
      expect(second.stateOf('yurtappset')).toBe('running');
    });

    it('after the answers to its creates are lost', async () => {
      const { kubeconfig, lost } = await loseAnswersToCreates(cluster);
      const controller = await start(`--kubeconfig=${kubeconfig}`);
      const set = await ns.create(betaSet({ pools }));
      await expect.poll(() => ns.condition(set, 'AppDispatched')).toMatchObject({ status: 'True' });
      await controller.idleFor(3);
      expect(lost.toSorted()).toEqual(['ControllerRevision', 'Deployment', 'Deployment']);
      expect(await ns.pools()).toEqual(pools);
      expect(await ns.list(revisions)).toHaveLength(1);
    });

    it('after a restart of the API server', async () => {
      const controller = await start('--log-level=debug');
      await disturb(async () => {
        await cluster.stopApiServer();
        await stateOf(controller).toBe('waiting');
        expect((await controller.probe('/healthz')).status).toBe(200);
        await cluster.startApiServer();
      });
    });
  });

  it('go on in other namespaces while a webhook hangs in one', async () => {
    await start();
    const hung = await TestNamespace.open(cluster);
    const waiting = await hangIn(hung);
    const sets = [...'abcde'].map((name) => ({ ...betaSet({ pools }), metadata: { name } }));
    for (const set of sets) await hung.create(set);
    await expect.poll(() => waiting.size).toBe(4 * pools.length);
    const first = [...waiting];
    await ns.run(betaSet({ pools }));
    expect(await ns.pools()).toEqual(pools);
    expect(first.filter((request) => !waiting.has(request))).toEqual([]);
    for (const set of sets) await hung.delete(set);
  });

  it('pass on a field that the cluster knows and they do not', async () => {
    await start(`--kubeconfig=${await understateVersion(cluster, 27)}`);
    const withProfile = (key: string) =>
      template({ securityContext: { [key]: { type: 'Unconfined' } } });
    const set = await ns.run(
      betaSet({ pools }, { deploymentTemplate: withProfile('appArmorProfile') }),
    );
    const running = pools.map(() => ({ spec: withProfile('appArmorProfile').spec }));
    expect(await ns.list(deployments)).toMatchObject(running);
    await ns.edit(set, newTemplate(set, withProfile('apparmorProfile')));
    expect((await ns.condition(set, 'Stalled')).message).toContain('apparmorProfile');
    expect(await ns.list(deployments)).toMatchObject(running);
  });

  it('hand the Lease over on SIGTERM, and exit with 0', async () => {
    const controller = await start();
    await stateOf(controller).toBe('running');
    expect(await controller.stop()).toBe(0);
    expect((await lease()).holderIdentity).toBe('');
  });

  it('stop writing when the Lease is lost, and go on when it is free', async () => {
    const controller = await start();
    await stateOf(controller).toBe('running');
    const give = (holderIdentity: string, leaseDurationSeconds: number) =>
      cluster.request('PATCH', `${leases}/yurt-toolkit`, {
        spec: { holderIdentity, leaseDurationSeconds, renewTime: leaseTime() },
      });
    await give('rival', 3600);
    await stateOf(controller).toBe('standby');
    await ns.create(betaSet({ pools }));
    await controller.idleFor(3);
    expect(await ns.pools()).toEqual([]);
    await give('', 1);
    await stateOf(controller).toBe('running');
    await expect.poll(() => ns.pools()).toEqual(pools);
  });

  it("run only the controllers that are named while OpenYurt's manager is alive", async () => {
    const spec = { holderIdentity: 'upstream', leaseDurationSeconds: 3600, renewTime: leaseTime() };
    await cluster.request('POST', leases, { metadata: { name: 'cloud-yurt-manager' }, spec });
    const controller = await start('--controllers=yurtappdaemon');
    const set = await ns.create(betaSet({ pools }));
    await ns.run(daemon({ tier: 'first' }));
    await controller.idleFor(3);
    expect(controller.stateOf('yurtappset')).toBe('waiting');
    expect((await ns.get(set)).status.observedGeneration).toBe(-1);
    await cluster.request('DELETE', `${leases}/cloud-yurt-manager`);
    await ns.observed(set);
    expect(await ns.list(deployments)).toHaveLength(4);
  });

  it('delete nothing while the NodePools cannot be listed', async () => {
    const first = await start();
    await ns.run(betaSet({ pools }));
    await first.stop();
    const before = await uids();
    const rbac = '/apis/rbac.authorization.k8s.io/v1/clusterroles';
    const rules = [
      {
        apiGroups: ['', 'apps', 'coordination.k8s.io', 'apiextensions.k8s.io'],
        resources: ['*'],
        verbs: ['*'],
      },
      {
        apiGroups: [alpha.split('/')[0]],
        resources: ['yurtappsets', 'yurtappsets/status'],
        verbs: ['*'],
      },
    ];
    await cluster.request('POST', rbac, { metadata: { name: 'no-pools' }, rules });
    await ns.kubectl(
      'create',
      'clusterrolebinding',
      'no-pools',
      '--clusterrole=no-pools',
      '--user=no-pools',
    );
    const second = await start('--as=no-pools');
    await expect
      .poll(() => JSON.stringify(second.logs))
      .toMatch(/Waiting. nodepools.* is forbidden/);
    await second.idleFor(3);
    expect(await uids()).toEqual(before);
  });

  it('keep every workload when the NodePool CRD is deleted and installed again', async () => {
    const controller = await start();
    const set = await ns.run(betaSet({ pools }));
    await ns.run(daemon({ tier: 'first' }));
    const before = await uids();
    await ns.kubectl('delete', 'crd', 'nodepools.apps.openyurt.io');
    await expect.poll(() => controller.stateOf('yurtappdaemon')).toBe('waiting');
    await expect
      .poll(() => ns.condition(set, 'AppDispatched'))
      .toMatchObject({
        status: 'False',
        message: expect.stringContaining('nodepools.apps.openyurt.io is missing'),
      });
    await controller.idleFor(3);
    expect(await uids()).toEqual(before);

    await installCrds(cluster, buildCrds());
    await expect.poll(() => controller.stateOf('yurtappdaemon')).toBe('running');
    await controller.idleFor(3);
    await createPools(pools);
    await expect
      .poll(() => ns.condition(set, 'PoolFound'))
      .toMatchObject({ message: expect.stringMatching(/^2 pools/) });
    expect(await uids()).toEqual(before);
    await ns.delete(nodePool(pools[0]!));
    await ns.patch(set, confirming(pools[0]!));
    await expect.poll(() => ns.pools()).toEqual([pools[0], pools[1], pools[1]]);
  });
});
