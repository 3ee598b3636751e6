import { readFileSync } from 'node:fs';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { appSet, configMap, pool } from './objects.js';
import { placeOf, Session, succeeded } from './session.js';

/** As `install --upgrade` of the first release wrote it. */
const backup = readFileSync(new URL('released/backup.json', import.meta.url), 'utf8');

describe.skipIf(lacksCluster())('apply of exported objects', () => {
  const session = new Session(() => buildCrds());
  const image = (tag: number) => ({ image: `example.com/app:${tag}` });
  const stored = async (name: string) => JSON.stringify((await session.get(`yas/${name}`)).spec);

  it('refuses an export that is out of date, in every mode, until --restore', async () => {
    succeeded(await session.yurt('apply', appSet('dated', {})));
    const exported = await session.kubectl('get yas/dated -o yaml');
    succeeded(await session.yurt('apply', appSet('dated', {}, [], image(2))));

    const input = [configMap('beside-dated'), exported];
    for (const command of [
      'apply --force-conflicts --validate=ignore',
      'apply --dry-run',
      'diff',
    ]) {
      const { status, stderr } = await session.yurt(command, ...input);
      expect(status).toBe(command === 'diff' ? 2 : 1);
      expect(stderr).toContain(placeOf('resourceVersion', input));
      expect(stderr).toMatch(/has changed on the cluster[^]*--restore/);
    }
    expect(await session.get('configmap/beside-dated')).toBeUndefined();
    expect(await stored('dated')).toContain('app:2');

    succeeded(await session.yurt('apply --restore', exported));
    expect(await stored('dated')).toContain('app:1');
  });

  it("takes a current export from kubectl's hands, again and again, and after a deletion", async () => {
    await session.kubectl('apply', appSet('edited', {}));
    const edited = (await session.kubectl('get yas/edited -o yaml')).replaceAll('app:1', 'app:3');
    expect(succeeded(await session.yurt('apply', edited)).stdout).toContain('configured');
    expect(succeeded(await session.yurt('apply', edited)).stdout).toContain('unchanged');
    await session.kubectl('delete yas/edited');
    expect(succeeded(await session.yurt('apply', edited)).stdout).toContain('created');
    expect(await stored('edited')).toContain('app:3');
  });

  it('leaves the check to the server for a user who may not read the object', async () => {
    succeeded(await session.yurt('apply', configMap('unread', { key: 'old' })));
    const exported = await session.kubectl('get configmap/unread -o yaml');
    succeeded(await session.yurt('apply', configMap('unread', { key: 'new' })));
    await session.grant('patcher', 'patch', 'configmaps');
    await expect
      .poll(async () => (await session.yurt('apply --as=patcher', exported)).stderr)
      .toContain('stale-object');
    expect((await session.get('configmap/unread')).data.key).toBe('new');
  });

  it('restores a backup that is the whole input, and none that lies among manifests', async () => {
    const later = [pool('restored', { edition: 'second' }), appSet('restored', {}, [], image(2))];
    succeeded(await session.yurt('apply', ...later));
    expect((await session.yurt('apply', ...later, backup)).stderr).toContain('stale-object');

    succeeded(await session.yurt('apply --validate=warn', backup));
    expect((await session.get('nodepool/restored')).metadata.labels.edition).toBe('first');
    expect(await stored('restored')).toContain('app:1');
  });
});
