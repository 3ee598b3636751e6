import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { appSet, configMap, inNamespace, namespace, pool } from './objects.js';
import { Session, succeeded } from './session.js';

const shop = { site: 'shop' };
const inShops = { nodepoolSelector: { matchLabels: shop } };
const web = (tweaks: object[] = [], container = {}) => appSet('web', inShops, tweaks, container);
const secret = (stringData: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'keys' },
  stringData,
});

describe.skipIf(lacksCluster())('with live pools and sets', () => {
  const session = new Session(
    () => [
      ...['a', 'b', 'c'].map((name) => pool(name, shop)),
      web(),
      secret({ kept: 'kept-value', turned: 'old-value' }),
    ],
    { crds: true },
  );

  describe('diff', () => {
    const tweaks = [
      { pools: ['a'], tweaks: { replicas: 3 } },
      {
        pools: ['b'],
        tweaks: { containerImages: [{ name: 'app', targetImage: 'example.com/app:2' }] },
      },
    ];

    it('is silent and exits with 0 when nothing would change', async () => {
      expect(await session.yurt('diff', web(), pool('a', shop))).toMatchObject({
        status: 0,
        stdout: '',
      });
    });

    it("shows the change to the resource and to each pool's workload, and writes nothing", async () => {
      const { status, stdout } = await session.yurt('diff', web(tweaks));
      expect(status).toBe(1);
      expect(stdout).toMatch(/^\+ +targetImage: example.com\/app:2$/m);
      expect(stdout).toMatch(/in pool b\n[^]*^\+ +- image: example.com\/app:2$/m);
      expect(stdout).toMatch(
        /restart +b\n +scale +a \(unset to 3 replicas\)\n1 pool restarts, 1 scales.\n$/,
      );
      expect((await session.get('yas/web')).metadata.generation).toBe(1);
    });

    it("follows the target's controller", async () => {
      const { stdout } = await session.yurt('diff --openyurt-version 1.7', web(tweaks));
      expect(stdout).toMatch(/new revision label[^]*\n3 pools restart.\n$/);
    });

    it('gives the same pools as JSON', async () => {
      const { stdout } = await session.yurt('diff -o json', web(tweaks));
      expect(JSON.parse(stdout).pools).toContainEqual({
        resource: 'YurtAppSet/default/web',
        pool: 'a',
        change: 'scale',
      });
    });

    it("takes Flux's variables literally, as apply and validate --cluster do", async () => {
      const unfilled = web([{ pools: ['a'], tweaks: { replicas: '${REPLICAS:=2}' } }]);
      for (const command of ['diff', 'apply', 'validate --cluster']) {
        const { status, stdout, stderr } = await session.yurt(command, unfilled);
        expect(status).toBe(command === 'diff' ? 2 : 1);
        expect(stdout + stderr).toContain('a variable that nothing has filled in');
      }
    });

    it('shows a change that all pools share once', async () => {
      const { stdout } = await session.yurt('diff', web([], { image: 'example.com/app:2' }));
      expect(stdout.match(/^\+\+\+ workload.*/gm)).toEqual([
        '+++ workload of YurtAppSet default/web in pool a, and likewise in "b" and "c"',
      ]);
    });

    it('shows what a NodePool does to sets that are not in the input', async () => {
      const { stdout } = await session.yurt('diff', pool('c', { site: 'depot' }), pool('d', shop));
      expect(stdout).toMatch(
        /default\/web\n +create +d\n +delete +c\n1 pool is created, 1 is removed.\n$/,
      );
    });

    it('masks Secrets, stored or new', async () => {
      const input = secret({ kept: 'kept-value', turned: 'new-value' });
      Object.assign(input.metadata, { annotations: { original: JSON.stringify(input) } });
      const { status, stdout } = await session.yurt(
        'diff',
        input,
        namespace('new'),
        inNamespace('new', input),
      );
      expect(status).toBe(1);
      expect(stdout).toMatch(
        / kept: "\*\*\*"\n- +turned: "\*\*\* \(before\)"\n\+ +turned: "\*\*\* \(after\)"/,
      );
      expect(stdout).not.toMatch(/-value|LXZhbHVl|12YWx1ZQ/);
    });

    it('names a Secret that RBAC hides, and shows the rest', async () => {
      await session.grant('reviewer', 'get,create,patch', 'configmaps');
      const input = [secret({ turned: 'new-value' }), configMap('prices', { tea: '2' })];
      const note = 'Not compared, since you may not read it: "secret/keys in default".';
      const { status, stdout } = await session.yurt('diff --as=reviewer', ...input);
      expect([status, stdout]).toEqual([1, expect.stringContaining(note)]);
      expect(stdout).toMatch(/^\+ +tea: "2"$/m);
      expect(stdout).not.toContain('turned');

      succeeded(await session.yurt('apply', input[1]!));
      const same = await session.yurt('diff --as=reviewer -o json', ...input);
      expect(same.status).toBe(1);
      expect(JSON.parse(same.stdout).notes).toEqual([expect.stringContaining(note)]);
    });

    it('exits with 2 on any error', async () => {
      expect((await session.yurt('diff', web([], { image: '' }))).status).toBe(2);
      expect((await session.yurt('diff', configMap('Upper'))).status).toBe(2);
      expect((await session.yurt('diff --as=nobody', configMap('c'))).status).toBe(2);
    });
  });

  describe('--cluster', () => {
    it("renders for the cluster's pools and namespace", async () => {
      const { stdout } = succeeded(await session.yurt('render --cluster -n edge -o json', web()));
      const places = JSON.parse(stdout).items.map(
        ({ metadata }) => `${metadata.namespace}/${metadata.labels['apps.openyurt.io/pool-name']}`,
      );
      expect(places).toEqual(['edge/a', 'edge/b', 'edge/c']);
    });

    it('validates against what is really absent, and against stored objects', async () => {
      const changed = appSet('other', { pools: ['a', 'z'] });
      changed.metadata.name = 'web';
      const rules = async (flags: string) =>
        JSON.parse(
          (await session.yurt(`validate -o json${flags}`, changed)).stdout,
        ).diagnostics.map(({ rule }) => rule);
      expect(await rules('')).toEqual([]);
      expect(await rules(' --cluster')).toEqual(
        expect.arrayContaining(['missing-nodepool', expect.stringContaining('immutable')]),
      );
    });

    it('does not take a forbidden list for an empty one', async () => {
      const { stdout, stderr } = succeeded(
        await session.yurt('validate --cluster --strict --as=dev', appSet('x', { pools: ['a'] })),
      );
      expect(stderr).toContain('You may not list nodepools');
      expect(stdout).toContain('no problems');
    });
  });

  describe('the target', () => {
    const target = async (flags = '') =>
      (await session.yurt(`validate --cluster${flags}`, pool('a'))).stderr;
    const lease = (renewTime: Date) => ({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'yurt-toolkit', namespace: 'default' },
      spec: { renewTime: renewTime.toISOString().replace('Z', '000Z') },
    });

    it('comes from the flag, the Lease, the image, the CRDs or discovery, in that order', async () => {
      expect(await target(' --as=dev')).toContain('embedded, from the API versions');
      expect(await target()).toContain('embedded, from the label yurt-toolkit/crd');
      await session.kubectl(
        'create deployment yurt-manager --image=example.com:5000/yurt-manager:v1.6.1',
      );
      expect(await target()).toContain('OpenYurt 1.6, from the image');
      await session.kubectl('apply', lease(new Date(0)));
      expect(await target()).toContain('OpenYurt 1.6, from the image');
      await session.kubectl('apply', lease(new Date()));
      expect(await target()).toContain('OpenYurt 1.6, from the image');
      await session.kubectl('scale deployment yurt-manager --replicas=0');
      expect(await target(' --openyurt-version auto')).toContain(
        'embedded, from the Lease default/yurt-toolkit',
      );
      expect(await target(' --openyurt-version 1.7')).toContain(
        'OpenYurt 1.7, from --openyurt-version',
      );
    });
  });
});
