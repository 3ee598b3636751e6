import { afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { yurt } from '../harness/plugin.js';
import { freePort, isRunning } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';
import { TestController } from './harness.js';
import { betaSet, daemon, nodePool } from './resources.js';
import { TestNamespace } from './namespace.js';

const all = ['nodepool', 'yurtappset', 'yurtappdaemon', 'platformadmin'];
const leases = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };
const anHourAgo = () => new Date(Date.now() - 3_600_000).toISOString().replace('Z', '000Z');
/** So long that no Lease lapses in real time. The tests put the copies' clocks forward. */
const leaseSeconds = 120;

describe.skipIf(lacksCluster())('one writer', () => {
  const cluster = useCluster({ crds: true });
  let east: TestNamespace;
  let west: TestNamespace;
  let started: TestController[] = [];
  const renewals = new Set<() => Promise<unknown>>();

  /** Polls, and before each look lets a tenth of a Lease's duration pass for all its holders. */
  function inTime<T>(read: () => T) {
    const look = async () => {
      for (const renew of renewals) await renew();
      const running = started.filter((copy) => isRunning(copy.process));
      await Promise.all(running.map((copy) => copy.advanceClock(leaseSeconds / 10)));
      return read();
    };
    return expect.poll(look, { interval: 10 });
  }

  function launch(home: TestNamespace, ...flags: string[]) {
    const lease = `--leader-elect-lease-duration=${leaseSeconds}s`;
    const copy = new TestController(cluster, [`--working-namespace=${home.name}`, lease, ...flags]);
    started.push(copy);
    return copy;
  }

  async function whenReady(...copies: TestController[]) {
    for (const copy of copies) await inTime(() => copy.isReady()).toBe(true);
    return copies;
  }

  async function start(home: TestNamespace, ...flags: string[]) {
    return (await whenReady(launch(home, ...flags)))[0];
  }

  const runBy = (copy: TestController) => all.filter((name) => copy.stateOf(name) === 'running');
  const hasRun = (copy: TestController, name: string) =>
    copy.logs.some(({ controller, state }) => controller === name && state === 'running');
  const readiness = async (copy: TestController) => (await copy.probe('/readyz')).text();
  const leads = async (copy: TestController) =>
    /^leader_election_master_status\S+ 1/m.test(await (await copy.probe('/metrics')).text());
  const plugin = (...args: string[]) => yurt([...args, `--kubeconfig=${cluster.kubeconfig}`]);

  /** A Lease with no annotations, whose holder's clock is an hour slow. `stop` lets it lapse. */
  async function keepRenewing(home: TestNamespace, name: string) {
    const lease = { ...leases, metadata: { name } };
    const spec = () => ({
      holderIdentity: 'other',
      leaseDurationSeconds: leaseSeconds,
      renewTime: anHourAgo(),
    });
    if (await home.get(lease)) await home.patch(lease, { spec: spec() });
    else await home.create({ ...lease, spec: spec() });
    const renew = () => home.patch(lease, { spec: spec() });
    renewals.add(renew);
    const stop = () => renewals.delete(renew);
    onTestFinished(async () => {
      stop();
      await home.delete(lease);
    });
    return { stop };
  }

  async function installManager(tag: string) {
    const labels = { 'app.kubernetes.io/name': 'yurt-manager' };
    const args = ['--leader-elect-resource-name=ours', '--controllers=-nodelifecycle,*'];
    const containers = [{ name: 'yurt-manager', image: `openyurt/yurt-manager:${tag}`, args }];
    const manager = await west.create({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'edge-manager', labels },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers } },
      },
    });
    onTestFinished(async () => void (await west.delete(manager)));
    return manager;
  }

  beforeAll(async () => {
    [east, west] = [await TestNamespace.open(cluster), await TestNamespace.open(cluster)];
    await east.create(nodePool('lyon', { site: 'shop' }));
  });
  afterEach(async () => {
    await Promise.all(started.map((copy) => copy.stop()));
    const errors = started.flatMap((copy) => copy.errors);
    started = [];
    expect(errors).toEqual([]);
  });

  it('is elected among copies that start together in different namespaces', async () => {
    const copies = await whenReady(launch(east), launch(west));
    await inTime(() => copies.map((copy) => runBy(copy).length).sort()).toEqual([0, 4]);
    const [leader, other] = runBy(copies[0]).length > 0 ? copies : [copies[1], copies[0]];
    expect([await leads(leader), await leads(other)]).toEqual([true, false]);
    await inTime(() => readiness(other)).toMatch(
      /yurtappset: standby.* the Lease \S+\/yurt-toolkit\./,
    );
    await leader.kill();
    await inTime(() => runBy(other)).toEqual(all);
    const home = leader === copies[0] ? east : west;
    await home.delete({ ...leases, metadata: { name: 'yurt-toolkit' } });
  });

  it('runs each kind when copies have different controllers, and keeps one leader', async () => {
    const first = await start(east, '--controllers=yurtappset,nodepool');
    const second = await start(east, '--controllers=-platformadmin,*');
    await inTime(() => [runBy(first), runBy(second)]).toEqual([
      ['nodepool', 'yurtappset'],
      ['yurtappdaemon'],
    ]);
    expect([await leads(first), await leads(second)]).toEqual([true, false]);
    const ns = await TestNamespace.open(cluster);
    await ns.run(betaSet({ pools: ['lyon'] }));
    await ns.run(daemon({ site: 'shop' }));
    expect(hasRun(second, 'yurtappset')).toBe(false);

    await first.stop();
    await inTime(() => runBy(second)).toEqual(['nodepool', 'yurtappset', 'yurtappdaemon']);
    expect(await leads(second)).toBe(true);
    const spare = await east.get({ ...leases, metadata: { name: 'yurt-toolkit-yurtappdaemon' } });
    expect(spare.spec.holderIdentity).toBe('');
  });

  it('stands by for a copy of 0.1.0 in any namespace, whatever its clock says', async () => {
    await (await start(west, '--controllers=nodepool')).stop();
    // It takes over the Lease, and leaves the annotations of the last holder on it.
    const earlier = await keepRenewing(west, 'yurt-toolkit');
    const copy = await start(east);
    await inTime(() => readiness(copy)).toMatch(
      /yurtappset: standby.*does not say which controllers/,
    );
    expect(all.filter((name) => hasRun(copy, name))).toEqual([]);
    earlier.stop();
    await inTime(() => runBy(copy)).toEqual(all);
  });

  it('registers the webhooks of one copy, though each namespace has its own Secret', async () => {
    const urls = [`https://127.0.0.1:${await freePort()}`, `https://127.0.0.1:${await freePort()}`];
    const path =
      '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/yurt-toolkit';
    const registered = async () =>
      (await cluster.request('GET', path)).body.webhooks[0].clientConfig.url;
    const withoutWebhooks = await start(east, '--controllers=yurtappdaemon');
    const first = await start(east, '--controllers=yurtappdaemon', `--webhook-url=${urls[0]}`);
    await start(west, '--controllers=yurtappdaemon', `--webhook-url=${urls[1]}`);
    expect(await leads(withoutWebhooks)).toBe(true);
    expect(await registered()).toBe(`${urls[0]}/validate`);
    await first.stop();
    await inTime(registered).toBe(`${urls[1]}/validate`);

    await Promise.all(started.map((copy) => copy.stop()));
    const backup = `--backup=${cluster.folder}/backup.json`;
    expect(await plugin('install', '--no-conversion', backup)).toMatchObject({
      status: 0,
    });
  });

  it("leaves to OpenYurt's manager what it runs, though it holds no Lease", async () => {
    const manager = await installManager('v1.7.0');
    const copy = await start(east);
    await inTime(() => runBy(copy)).toEqual(['yurtappdaemon']);
    await inTime(() => readiness(copy)).toContain(`(the Deployment ${west.name}/edge-manager)`);
    expect((await plugin('status', '-A')).stderr).toMatch(
      /: OpenYurt 1.7, from the image \S+; for YurtAppDaemon: embedded, from the Lease \S+; Kub/,
    );
    expect(hasRun(copy, 'yurtappset')).toBe(false);

    const path = '/spec/template/spec/containers/0/args/1';
    await west.patch(manager, [{ op: 'replace', path, value: '--controllers=-yurtappset,*' }]);
    await inTime(() => runBy(copy)).toEqual(['yurtappset', 'yurtappdaemon']);
    await west.patch(manager, { spec: { replicas: 0 } });
    await inTime(() => runBy(copy)).toEqual(all);
    await west.patch(manager, { spec: { replicas: 1 } });
    await inTime(() => runBy(copy)).toEqual(['yurtappset', 'yurtappdaemon']);
  });

  it('runs beside a manager of an unknown release only what is named, as doctor reports', async () => {
    await installManager('latest');
    const copy = await start(east, '--controllers=yurtappset,*');
    await inTime(() => runBy(copy)).toEqual(['yurtappset']);
    const { problems } = JSON.parse((await plugin('doctor', '-o', 'json')).stdout);
    expect(problems.filter(({ id }) => id === 'two-writers')).toMatchObject([
      { message: expect.stringContaining('Put "-yurtappset" first') },
    ]);
  });

  it('waits for a manager that has no Deployment until its Lease stops changing', async () => {
    const copy = await start(east);
    const manager = await keepRenewing(west, 'cloud-yurt-manager');
    await inTime(() => runBy(copy)).toEqual([]);
    manager.stop();
    await inTime(() => runBy(copy)).toEqual(all);
  });

  it('waits, and says why, while it may not look for other writers', async () => {
    const rules = [
      { apiGroups: ['apiextensions.k8s.io', 'apps.openyurt.io'], resources: ['*'], verbs: ['*'] },
    ];
    const roles = '/apis/rbac.authorization.k8s.io/v1/clusterroles';
    await cluster.request('POST', roles, { metadata: { name: 'blind' }, rules });
    await east.kubectl(
      'create',
      'clusterrolebinding',
      'blind',
      '--clusterrole=blind',
      '--user=blind',
    );
    const [elected, alone] = await whenReady(
      launch(east, '--as=blind', '--controllers=nodepool'),
      launch(east, '--as=blind', '--leader-elect=false'),
    );
    await inTime(() => readiness(elected)).toMatch(
      /nodepool: waiting.*cannot list resource "leases"/,
    );
    await inTime(() => readiness(alone)).toMatch(
      /nodepool: waiting. It cannot tell whether OpenYurt/,
    );
  });
});
