import { claimAnnotations } from '@yurt-toolkit/cluster';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { crdOf, Installation, lease, manager, pathOf } from './installation.js';
import { appSet, inNamespace, pool, workloadSpec } from './objects.js';

function running(...controllers: string[]) {
  const held = lease('yurt-toolkit', 0);
  const annotations = claimAnnotations(held.spec.holderIdentity, controllers);
  return { ...held, metadata: { ...held.metadata, annotations } };
}

describe.skipIf(lacksCluster())('who runs each kind', () => {
  const installation = new Installation();
  const kinds = ['NodePool', 'YurtAppSet', 'YurtAppDaemon', 'PlatformAdmin'] as const;
  const crdsOf = (release: '1.6' | '1.7') => kinds.map((kind) => crdOf(kind, release));
  const everything = ['nodepool', 'yurtappset', 'yurtappdaemon', 'platformadmin'];
  const set = appSet('web', { pools: ['a'] });
  const { selector, template } = workloadSpec('agent');
  const daemon = {
    apiVersion: 'apps.openyurt.io/v1alpha1',
    kind: 'YurtAppDaemon',
    metadata: { name: 'agent' },
    spec: {
      selector,
      nodepoolSelector: {},
      workloadTemplate: {
        deploymentTemplate: { metadata: template.metadata, spec: { selector, template } },
      },
    },
  };

  it('fails a resource whose CRD the cluster lacks, once, as apply does', async () => {
    await installation.create(crdOf('NodePool', '1.7'), pool('a'));
    for (const command of ['validate --cluster', 'apply']) {
      const other = appSet('other', { pools: ['a'] });
      const { status, stdout, stderr } = await installation.yurt(command, set, other);
      expect(status).toBe(1);
      expect((stdout + stderr).match(/does not serve YurtAppSet.*kind-not-served/g)).toHaveLength(
        1,
      );
    }
    const withCrd = await installation.yurt('validate --cluster', crdOf('YurtAppSet', '1.7'), set);
    expect(withCrd.status).toBe(0);
  });

  it('judges daemons as ours and sets as OpenYurt’s, when each runs one', async () => {
    await installation.create(...crdsOf('1.7'), manager('v1.7.0'), pool('a'));
    expect((await installation.yurt('validate --cluster', daemon)).stdout).toContain(
      'no-controller',
    );
    await installation.create(running('yurtappdaemon'));
    expect(await installation.yurt('validate --cluster', daemon)).toMatchObject({ status: 0 });
    await installation.yurt('apply', set);
    const scaled = appSet('web', { pools: ['a'] }, [{ pools: ['a'], tweaks: { replicas: 3 } }]);
    const change = async (flags: string) =>
      JSON.parse((await installation.yurt(`diff -o json${flags}`, scaled)).stdout).pools[0].change;
    expect([await change(''), await change(' --openyurt-version embedded')]).toEqual([
      'restart',
      'scale',
    ]);

    for (const command of ['diff', 'apply']) {
      const { stderr } = await installation.yurt(command, daemon);
      expect(stderr).toMatch(/OpenYurt 1.7, from the image .*; for YurtAppDaemon: embedded, from/);
    }
    const { target, problems } = await installation.doctor();
    expect([target.openyurt, target.openyurtByKind]).toEqual([
      '1.7',
      { YurtAppDaemon: 'embedded' },
    ]);
    expect(JSON.stringify(problems)).not.toMatch(/YurtAppDaemon|two-writers/);
  });

  it('judges a kind with our CRD as ours before the controller has started', async () => {
    const theirs = crdsOf('1.7').filter(({ spec }) => spec.names.kind !== 'YurtAppDaemon');
    await installation.create(...theirs, manager('v1.7.0'), pool('a'));
    expect(await installation.yurt('install')).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining('warning'),
    });
    const { status, stderr } = await installation.yurt('apply', daemon);
    expect(stderr).toContain('for YurtAppDaemon: embedded, from the label');
    expect(status).toBe(0);
    const problems = (await installation.doctor()).problems.filter(
      ({ id }) => id === 'unreconciled-object',
    );
    expect(problems).toMatchObject([{ repair: 'kubectl yurt run-controller' }]);
  });

  it('upgrades our CRD beside OpenYurt’s manager, and leaves its own alone', async () => {
    const isDaemons = ({ spec }) => spec.names.kind === 'YurtAppDaemon';
    const theirs = crdsOf('1.7').filter((crd) => !isDaemons(crd));
    const older = {
      ...crdOf('YurtAppDaemon', '1.6'),
      metadata: buildCrds().find(isDaemons)!.metadata,
    };
    await installation.create(...theirs, older, manager('v1.7.0'));
    expect(await installation.problemIds()).toContain('crd-stale');
    const { stdout, stderr } = await installation.yurt('install --upgrade');
    expect(stdout.match(/\S+ configured/g), stderr).toEqual([expect.stringContaining('daemons')]);
    expect(stderr).toContain("OpenYurt's CRDs were left alone");
    expect(await installation.problemIds()).not.toContain('crd-stale');
  });

  it.each([
    ['1.7', 'auto'],
    ['1.6', '1.6'],
  ] as const)(
    'says that a tag is unreadable, and with CRDs of %s takes %s',
    async (release, taken) => {
      await installation.create(...crdsOf(release), manager('latest'));
      const { stderr } = await installation.yurt('validate --cluster', set);
      expect(stderr).toMatch(
        /warning: The image "openyurt\/yurt-manager:latest".*--openyurt-version/,
      );
      expect(await installation.doctor()).toMatchObject({
        target: { openyurt: taken },
        unchecked: [{ subject: "OpenYurt's release" }],
      });
    },
  );

  describe('as doctor sees it', () => {
    it('names a kind that no copy runs, and two copies that both lead', async () => {
      await installation.create(...buildCrds(), pool('a'), set, running('nodepool'));
      expect((await installation.doctor()).problems).toMatchObject([
        { id: 'unreconciled-object', repair: expect.stringContaining('--controllers yurtappset') },
      ]);
      const other = inNamespace('default', lease('yurt-toolkit', 0));
      await installation.create({ ...other, spec: { ...other.spec, holderIdentity: 'pod-2' } });
      expect((await installation.doctor()).problems).toMatchObject([
        { id: 'two-writers', message: expect.stringContaining('pod-2 and pod-1') },
      ]);
    });

    it('names the nodes of a deleted NodePool, and a stalled set', async () => {
      const node = (name: string, inPool: string) => ({
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name, labels: { 'apps.openyurt.io/nodepool': inPool } },
      });
      await installation.create(
        ...buildCrds(),
        running(...everything),
        pool('a'),
        set,
        node('a-1', 'a'),
      );
      expect(await installation.problemIds()).toEqual([]);
      await installation.create(node('shop-120-n1', 'shop-120'), node('shop-121-n1', 'shop-121'));
      const stalled = { type: 'Stalled', status: 'True', reason: 'RemovalHeld', message: 'In a.' };
      await installation.patch(`${pathOf(set)}/status`, {
        status: {
          currentRevision: 'r',
          totalWorkloads: 1,
          readyWorkloads: 1,
          conditions: [stalled],
        },
      });
      expect((await installation.doctor()).problems).toMatchObject([
        {
          id: 'nodepool-missing',
          message: expect.stringMatching(/"shop-120" and "shop-121".*"shop-120-n1"/),
        },
        { id: 'stalled-object', message: 'It is stalled (RemovalHeld). In a.' },
      ]);
    });

    it('does not pass when RBAC lets it check nothing', async () => {
      await installation.create(...buildCrds());
      const { status, stdout, stderr } = await installation.yurt('doctor --as nobody');
      expect(stdout).toMatch(/^The check is incomplete: \d+ parts not checked/);
      expect(stderr).toContain('Not checked: CRDs.');
      expect(status).toBe(1);
    });
  });
});
