import { describe, expect, it } from 'vitest';
import { platformAdmin } from '../controller/edgex.js';
import { useController } from '../controller/use-controller.js';
import { lacksCluster } from '../harness/binaries.js';
import { appSet, inNamespace, namespace, pool, workloadSpec } from './objects.js';
import { Session, succeeded } from './session.js';

const confirmation = 'yurt-toolkit/allow-removal';
const names = ['a', 'b', 'c', 'd'];
const selecting = (site: string) => ({ nodepoolSelector: { matchLabels: { site } } });
const poolsOf = (site: string, label = site, some = names) =>
  some.map((name) => pool(`${site}-${name}`, { site: label }));

function database(pools: string[], replicas: number) {
  const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    ...workloadSpec('db'),
    replicas,
    serviceName: 'db',
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: storage }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete', whenScaled: 'Delete' },
  };
  const workload = { workloadTemplate: { statefulSetTemplate: { spec } } };
  return { ...appSet('db', {}), spec: { pools, workload } };
}

describe.skipIf(lacksCluster())('removal, under our controller', () => {
  const session = new Session(() => [namespace('other')], { crds: true });
  useController(session.cluster);

  const apply = async (flags: string, ...objects: object[]) =>
    succeeded(await session.yurt(`apply${flags}`, ...objects));
  const workloads = async (app: string, plural = 'deployments') => {
    const { body } = await session.cluster.request('GET', `/apis/apps/v1/${plural}`);
    return body.items.filter(({ spec }) => spec.selector.matchLabels.app === app);
  };
  const runs = (app: string, plural?: string) =>
    expect.poll(async () => (await workloads(app, plural)).length);
  const isHeld = (what: string) =>
    expect.poll(async () =>
      (await session.get(what)).status.conditions.some(({ reason }) => reason === 'RemovalHeld'),
    );

  it('refuses a typo, takes the flag for it, and is as careful the next time', async () => {
    const [good, typo] = ['shop', 'shpo'].map((site) => appSet('web', selecting(site)));
    await apply('', ...poolsOf('shop'), good);
    await runs('web').toBe(4);
    for (const flags of ['', ' --dry-run=client', ' --dry-run=server', ' --validate=ignore']) {
      const { status, stdout, stderr } = await session.yurt(`apply${flags}`, typo, pool('more'));
      expect([status, stdout]).toEqual([1, '']);
      expect(stderr).toContain('deletes 4 of 4 workloads, in shop-a, shop-b, shop-c, shop-d.');
      expect(stderr).toMatch(/Nothing was applied.*leave no pool.*--allow-removal/);
    }
    expect(await session.get('nodepool/more')).toBeUndefined();

    await apply(' --allow-removal', typo);
    await runs('web').toBe(0);
    await session.kubectl('replace', {
      ...good,
      metadata: (await session.get('yas/web')).metadata,
    });
    await runs('web').toBe(4);
    expect((await session.yurt('apply --force-conflicts', typo)).status).toBe(1);
    await session.kubectl('replace', {
      ...typo,
      metadata: (await session.get('yas/web')).metadata,
    });
    await isHeld('yas/web').toBe(true);

    await apply(' --force-conflicts', good);
    await isHeld('yas/web').toBe(false);
    expect((await session.get('yas/web')).metadata.annotations?.[confirmation]).toBeUndefined();
    expect(await workloads('web')).toHaveLength(4);
  });

  it('sees what NodePools do to sets that are only on the cluster', async () => {
    await apply('', ...poolsOf('depot'), inNamespace('other', appSet('far', selecting('depot'))));
    await runs('far').toBe(4);
    const refused = await session.yurt('apply', ...poolsOf('depot', 'x', ['a', 'b', 'c']));
    expect(refused.status).toBe(1);
    expect(refused.stderr).toContain('other/far: applying this deletes 3 of 4 workloads');

    const small = await apply('', ...poolsOf('depot', 'x', ['a']));
    expect(small.stderr).toContain('deletes 1 of 4 workloads, in depot-a.');
    await runs('far').toBe(3);
    await apply(' --allow-removal', ...poolsOf('depot', 'x'));
    await runs('far').toBe(0);
  });

  it('fails when the controller holds a small removal because of earlier ones', async () => {
    await apply('', ...poolsOf('kiosk'), appSet('kiosk', selecting('kiosk')));
    await runs('kiosk').toBe(4);
    const first = await apply(' --wait', ...poolsOf('kiosk', 'x', ['a', 'b']));
    expect(first.stdout).toContain('/kiosk has left those pools');

    const third = poolsOf('kiosk', 'x', ['c']);
    const { status, stderr } = await session.yurt('apply', ...third);
    expect(stderr).toMatch(/kiosk keeps its workloads.*"kiosk-c".*ten minutes.*--allow-removal/);
    expect([status, (await workloads('kiosk')).length]).toEqual([1, 2]);
    await apply(' --allow-removal', ...third);
    await runs('kiosk').toBe(1);
  });

  it('does not count a label that another manager keeps as removed', async () => {
    await apply('', pool('kept'), appSet('kept', selecting('kept')));
    await session.kubectl('label nodepool kept site=kept');
    for (const flags of [' --dry-run=client', '']) {
      expect((await apply(flags, pool('kept', { size: 'large' }))).stderr).not.toContain('deletes');
    }
  });

  it('shows a hold that stands, and releases it only for the pools of the input', async () => {
    await apply('', ...poolsOf('farm'), pool('spare', { site: 'spare' }));
    await apply('', appSet('held', selecting('farm')));
    await runs('held').toBe(4);
    await session.kubectl('apply', appSet('held', selecting('fram')));
    await isHeld('yas/held').toBe(true);
    expect(succeeded(await session.yurt('status yas/held')).stdout).toMatch(
      /held +stuck.*\n.*is held, because it would leave no pool[^]*farm-a +stuck.*\n.*is confirmed/,
    );

    expect((await apply('', ...poolsOf('farm'))).stderr).toContain('earlier removal on hold');
    await apply(' --allow-removal', pool('spare', { site: 'spare' }));
    await apply(' --allow-removal', ...poolsOf('farm', 'farm', ['a']));
    await runs('held').toBe(3);
    await isHeld('yas/held').toBe(true);

    expect((await session.yurt('apply', appSet('held', selecting('fram')))).status).toBe(1);
    await apply(' --allow-removal', appSet('held', selecting('fram')));
    await runs('held').toBe(0);
  });

  it("takes the manifest's own confirmation once, and leaves it to the manifest", async () => {
    const set = (pools: string[]) => ({
      ...appSet('git', { pools }),
      metadata: { name: 'git', annotations: { [confirmation]: 'git-a,git-b,git-c' } },
    });
    await apply('', ...poolsOf('git'), appSet('git', selecting('git')));
    await runs('git').toBe(4);
    await apply('', set(['git-d']));
    await runs('git').toBe(1);
    const all = set(names.map((name) => `git-${name}`));
    await apply('', all);
    await runs('git').toBe(4);
    expect((await session.yurt('apply', set(['git-d']))).status).toBe(1);
    await apply(' --allow-removal', set(['git-d']));
    await runs('git').toBe(1);
    await apply('', set(['git-d']));
    expect((await session.get('yas/git')).metadata.annotations).toEqual(all.metadata.annotations);
  });

  it('guards volume claims, in a pool that goes and in one that shrinks', async () => {
    await apply('', ...poolsOf('db'), database(['db-a', 'db-b'], 2));
    await runs('db', 'statefulsets').toBe(2);
    for (const edited of [database(['db-a'], 2), database(['db-a', 'db-b'], 1)]) {
      const { status, stderr } = await session.yurt('apply', edited);
      expect(status).toBe(1);
      expect(stderr).toMatch(/volume claims, with their data, in .*db-b/);
      expect((await session.yurt('diff', edited)).stdout).toContain('Volume claims are deleted');
    }
    await apply(' --allow-removal', database(['db-a'], 1));
    await expect
      .poll(async () => (await workloads('db', 'statefulsets')).map(({ spec }) => spec.replicas))
      .toEqual([1]);
  });

  it("guards a PlatformAdmin's pools and components", async () => {
    const all = names.map((name) => `iot-${name}`);
    const admin = (nodepools: string[], components: object[] = []) =>
      platformAdmin('edgex', { nodepools, components });
    const [optional, required] = ['edgex-device-virtual', 'edgex-redis'];
    await apply('', ...poolsOf('iot'), admin(all, [{ name: optional }]));
    await runs(optional).toBe(4);
    expect((await session.yurt('apply', admin(all))).stderr).toContain('Nothing was applied');
    await session.kubectl('apply', admin(all));
    await isHeld('platformadmin/edgex').toBe(true);
    await apply(' --allow-removal', admin(all));
    await isHeld('platformadmin/edgex').toBe(false);
    await expect.poll(() => session.kubectl('get yas -o name')).not.toContain(optional);

    expect((await session.yurt('apply', admin(['iot-a']))).status).toBe(1);
    await apply(' --allow-removal', admin(['iot-a']));
    await runs(required).toBe(1);
  });

  /** Stands in for Kubernetes' controllers and the kubelet. */
  async function becomeReady(app = '') {
    const { body } = await session.cluster.request('GET', '/apis/apps/v1/deployments');
    const isBehind = ({ metadata, status }) =>
      metadata.name.includes(app) && status.observedGeneration !== metadata.generation;
    for (const { metadata, spec } of body.items.filter(isBehind)) {
      const { replicas } = spec;
      const counts = { readyReplicas: replicas, availableReplicas: replicas };
      const status = { replicas, updatedReplicas: replicas, ...counts };
      const path = `/apis/apps/v1/namespaces/${metadata.namespace}/deployments/${metadata.name}`;
      await session.cluster.request('PATCH', `${path}/status`, {
        status: { ...status, observedGeneration: metadata.generation },
      });
    }
  }

  async function expectToAwait(app: string, progress: string, ...objects: object[]) {
    const wait = session.start('apply --wait', ...objects);
    await expect.poll(() => wait.output.stderr).toContain(progress);
    expect(wait.child.exitCode).toBeNull();
    await expect.poll(() => becomeReady(app).then(() => wait.child.exitCode)).toBe(0);
  }

  it('waits for an edited PlatformAdmin', async () => {
    const admin = (spec: object) => platformAdmin('edgex', { nodepools: ['iot-a'], ...spec });
    await expectToAwait('edgex', 'pool iot-a', admin({}));
    await expectToAwait('edgex', 'pool iot-a', admin({ imageRegistry: 'mirror.example.com' }));
    const [{ metadata, status }] = await workloads('edgex-redis');
    expect(status.observedGeneration).toBe(metadata.generation);
  });

  it('waits for the workloads of a new NodePool, and for no others', async () => {
    const large = { nodepoolSelector: { matchLabels: { size: 'large' } }, tweaks: { replicas: 3 } };
    await apply('', pool('old', { site: 'kiosk' }), appSet('till', selecting('kiosk'), [large]));
    const opened = pool('new', { site: 'kiosk' });
    expect((await session.yurt('apply --wait --timeout=1s', opened)).status).toBe(1);
    await expectToAwait('-new-', 'pool new: 0/1 ready', opened);
    const grown = pool('new', { site: 'kiosk', size: 'large' });
    await expectToAwait('-new-', 'till, pool new: 1/3 ready', grown);
    await apply(' --wait', pool('unused'));
  });

  it("names the nodes that still carry a deleted pool's label", async () => {
    const labels = { 'apps.openyurt.io/nodepool': 'new' };
    await session.kubectl('create', {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: { name: 'n1', labels },
    });
    await session.kubectl('delete nodepool new');
    const { stdout } = succeeded(await session.yurt('status yas/till'));
    expect(stdout).toMatch(/new +ready.*\n.*Its NodePool is gone[^]*missing NodePool \("new.*"n1"/);
    const json = JSON.parse(succeeded(await session.yurt('status -o json')).stdout);
    expect(json.missingPools).toEqual([{ pool: 'new', nodes: ['n1'] }]);
    const { stderr } = await apply('', appSet('till', selecting('kiosk')));
    expect(stderr).not.toContain('deletes');
  });
});

describe.skipIf(lacksCluster())("removal, under OpenYurt's manager", () => {
  const session = new Session(() => [...poolsOf('shop'), appSet('web', selecting('shop'))], {
    crds: true,
  });
  const apply = (flags: string, ...objects: object[]) =>
    session.yurt(`apply --openyurt-version 1.7${flags}`, ...objects);

  it('counts what would go between the NodePools and the set', async () => {
    const renamed = [...poolsOf('shop', 'store'), appSet('web', selecting('store'))];
    const { status, stderr } = await apply('', ...renamed);
    expect(status).toBe(1);
    expect(stderr).toContain('They would be made again');
  });

  it('does not pass what RBAC keeps it from checking', async () => {
    await session.kubectl('create clusterrole pools --verb=get,list,patch --resource=nodepools');
    await session.kubectl('create clusterrolebinding pools --clusterrole=pools --user=sites');
    await expect
      .poll(async () => (await apply(' --as=sites', pool('shop-a'))).stderr)
      .toMatch(/sets and daemons of all namespaces[^]*could not be checked/);
  });

  it('notes the NodePools that have left the files', async () => {
    const { status, stderr } = await session.yurt('diff', ...poolsOf('shop').slice(1));
    expect(status).toBe(0);
    expect(stderr).toContain('apply does not delete what is not in these files: "NodePool shop-a"');
  });

  it('is refused too, and the flag leaves no annotation', async () => {
    const typo = appSet('web', selecting('shpo'));
    expect((await apply('', typo)).status).toBe(1);
    succeeded(await apply(' --allow-removal', typo));
    expect((await session.get('yas/web')).metadata).not.toHaveProperty('annotations');
  });
});
