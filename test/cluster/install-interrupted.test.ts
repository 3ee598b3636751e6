import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { legacyOf } from '@yurt-toolkit/core/kinds';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { folderWith } from '../harness/plugin.js';
import { alphaAdmin, crdOf, Installation, ownedBy, pathOf, setCrd } from './installation.js';
import { alphaSet } from './objects.js';
import { succeeded } from './session.js';

describe.skipIf(lacksCluster())('install --upgrade, when it is disturbed', () => {
  const installation = new Installation();
  const upgrade = 'install --upgrade';
  const oldAdmins = crdOf('PlatformAdmin', '1.5');
  const newAdmins = crdOf('PlatformAdmin', '1.6');
  const [a, b, c] = [alphaAdmin('a'), alphaAdmin('b'), alphaAdmin('c')];
  const specOf = async (admin: typeof a) =>
    (await installation.read(pathOf(admin, 'v1beta1'))).spec;
  const isSwitch = ({ body }: { body: string }) =>
    body.includes('"storage":true') && body.includes('v1beta1');
  const killAtFirstConversion = ({ path }: { path: string }) =>
    path.includes('/v1beta1/') && 'kill';

  it('finishes with nothing lost after being killed before any one of its writes', async () => {
    const ours = buildCrds().filter(({ spec }) => spec.names.kind === 'YurtAppSet');
    const manifest = alphaSet('till', { patch: { spec: { paused: true } } });
    const status = {
      currentRevision: 'r1',
      replicas: 1,
      poolReplicas: { a: 1 },
      templateType: 'Deployment',
    };
    for (let fatal = 1; ; fatal++) {
      await installation.reset();
      const set = await installation.create(crdOf('YurtAppSet', '1.4'), manifest);
      const child = await installation.create(ownedBy(set));
      await installation.patch(`${pathOf(set)}/status`, { status });

      const first = await installation.intercept(
        upgrade,
        ours,
        ({ number }) => number === fatal && 'kill',
      );
      const backup = join(installation.folder, installation.backups()[0]!);
      const saved = readFileSync(backup, 'utf8');
      expect(JSON.parse(saved).items).toMatchObject([{ spec: set.spec, status }]);
      installation.folder = folderWith();
      succeeded(await installation.yurt(upgrade, ...ours));

      expect(readFileSync(backup, 'utf8')).toBe(saved);
      if (fatal > 1) expect(installation.backups()).toEqual([]);
      const converted = await installation.read(pathOf(set, 'v1beta1'));
      expect(legacyOf(converted).set?.spec, `killed at write ${fatal}`).toEqual(set.spec);
      expect(converted).toMatchObject({
        metadata: { uid: set.metadata.uid },
        status: { currentRevision: 'r1', totalWorkloads: 1 },
      });
      expect(converted.metadata.annotations?.['yurt-toolkit/migrating']).toBeUndefined();
      const [owner] = (await installation.read(pathOf(child))).metadata.ownerReferences;
      expect(owner.apiVersion).toBe(converted.apiVersion);
      const crd = await installation.read(setCrd);
      expect(crd.status.storedVersions).toEqual(['v1beta1']);
      expect(crd.metadata.annotations).toBeUndefined();
      if (first.status === 0) return void expect(fatal).toBeGreaterThan(8);
    }
  });

  it('keeps what was written in the old version, up to the moment of the switch', async () => {
    await installation.create(oldAdmins, a, b);
    await installation.intercept(upgrade, [newAdmins], (write) => isSwitch(write) && 'kill');
    await installation.patch(pathOf(a), { spec: { poolName: 'between-runs' } });
    let isDone = false;
    const { status } = await installation.intercept(upgrade, [newAdmins], async (write) => {
      if (isDone || !isSwitch(write)) return;
      isDone = true;
      await installation.patch(pathOf(b), { spec: { poolName: 'last-moment' } });
      await installation.create(c);
    });
    expect(status).toBe(0);
    expect((await specOf(a)).nodepools).toEqual(['between-runs']);
    expect((await specOf(b)).nodepools).toEqual(['last-moment']);
    expect((await specOf(c)).nodepools).toEqual(['c']);
    const texts = installation
      .backups()
      .map((name) => readFileSync(join(installation.folder, name), 'utf8'));
    expect(texts).toHaveLength(3);
    expect(texts.join('')).toContain('last-moment');
    expect(texts.join('')).not.toContain('"yurt-toolkit/migrating":"');
  });

  it('keeps what was written in the new version, and revives no deleted object', async () => {
    const gone = alphaAdmin('gone');
    await installation.create(oldAdmins, a, b, c, gone);
    await installation.intercept(upgrade, [newAdmins], killAtFirstConversion);
    expect((await installation.read(pathOf(a, 'v1beta1'))).metadata.annotations).toEqual({
      'yurt-toolkit/migrating': a.apiVersion,
    });
    expect(await installation.problemIds()).toContain('upgrade-unfinished');
    await installation.patch(pathOf(a, 'v1beta1'), { spec: { nodepools: ['x', 'y'] } });
    await installation.patch(pathOf(b, 'v1beta1'), { spec: { version: 'napa' } });
    await installation.patch(pathOf(c, 'v1beta1'), { metadata: { labels: { tier: 'edge' } } });
    await installation.cluster.request('DELETE', pathOf(gone, 'v1beta1'));

    const { stderr } = succeeded(await installation.yurt(upgrade, newAdmins));
    expect(stderr).toContain('PlatformAdmin default/a was edited');
    expect((await specOf(a)).nodepools).toEqual(['x', 'y']);
    expect(await specOf(b)).toMatchObject({ version: 'napa', nodepools: ['b'] });
    expect(await installation.read(pathOf(c, 'v1beta1'))).toMatchObject({
      metadata: { labels: { tier: 'edge' } },
      spec: { nodepools: ['c'] },
    });
    expect((await installation.cluster.request('GET', pathOf(gone, 'v1beta1'))).status).toBe(404);
  });

  it('asks for a backup that has gone, and says how to do without it', async () => {
    await installation.create(oldAdmins, a);
    await installation.intercept(upgrade, [newAdmins], killAtFirstConversion);
    rmSync(join(installation.folder, installation.backups()[0]!));
    const { status, stderr } = await installation.yurt(upgrade, newAdmins);
    expect(status).toBe(1);
    await installation.kubectl(/"kubectl (annotate .*?)"/.exec(stderr)![1]!);
    succeeded(await installation.yurt(upgrade, newAdmins));
    expect((await specOf(a)).nodepools).toEqual(['a']);
  });
});
