import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { legacyOf } from '@yurt-toolkit/core/kinds';
import { releases } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import {
  adminCrd,
  alphaAdmin,
  Installation,
  ownedBy,
  pathOf,
  poolCrd,
  setCrd,
} from '../cluster/installation.js';
import { alphaSet, appSet, pool } from '../cluster/objects.js';
import { succeeded } from '../cluster/session.js';
import { untilCrdsServed } from '../harness/crds.js';

const folder = fileURLToPath(new URL('../../../shared/third-party/crds/', import.meta.url));
const adminsOf = (release: string) => join(folder, release, 'iot.openyurt.io_platformadmins.yaml');

describe("install --upgrade and OpenYurt's own CRD files", () => {
  const installation = new Installation();
  const admin = alphaAdmin('porto');

  async function storageOf(crd: string): Promise<string> {
    return (await installation.read(crd)).status.storedVersions[0];
  }

  it.each(releases)("puts ours over %s's, whose manager and webhook are gone", async (release) => {
    succeeded(await installation.yurt(`install -f ${join(folder, release)}`));
    const ids = await installation.problemIds(`--openyurt-version ${release}`);
    expect(ids.filter((id) => id !== 'webhook-service-missing')).toEqual([]);

    const poolSpec = { type: 'Edge', labels: { site: 'porto' } };
    const apiVersion = `apps.openyurt.io/${await storageOf(poolCrd)}`;
    const nodePool = await installation.create({ ...pool('a'), apiVersion, spec: poolSpec });
    const isAlpha = (await storageOf(setCrd)) === 'v1alpha1';
    const tolerations = [{ operator: 'Exists' }];
    const set = await installation.create(
      isAlpha ? alphaSet('web', { tolerations }) : appSet('web', { pools: ['a'] }),
    );
    const child = await installation.create(ownedBy(set));
    const hasAlphaAdmins = ['1.4', '1.5'].includes(release);
    if (hasAlphaAdmins) await installation.create(admin);

    succeeded(await installation.yurt('install --upgrade'));
    expect(await installation.read(pathOf(nodePool, 'v1beta2'))).toMatchObject({
      metadata: { uid: nodePool.metadata.uid },
      spec: poolSpec,
    });
    const converted = await installation.read(pathOf(set, 'v1beta1'));
    expect(isAlpha ? legacyOf(converted).set.spec : converted.spec).toEqual(set.spec);
    const [owner] = (await installation.read(pathOf(child))).metadata.ownerReferences;
    expect(owner.apiVersion).toBe(converted.apiVersion);
    if (hasAlphaAdmins) {
      expect((await installation.read(pathOf(admin, 'v1beta1'))).spec.nodepools).toEqual(['porto']);
    }
    expect(succeeded(await installation.yurt('install --upgrade')).stdout).not.toContain(
      'configured',
    );
  });

  it.each([
    ['client-side apply', `apply -f ${adminsOf('1.4')}`],
    ['Helm', `create --field-manager=helm -f ${adminsOf('1.5')}`],
  ])('keeps poolName under the large CRD of 1.6, over one made by %s', async (_, command) => {
    await installation.kubectl(command);
    await untilCrdsServed(installation.cluster);
    const { metadata } = await installation.create(admin);
    const { problems } = await installation.doctor('--openyurt-version 1.6');
    expect(problems).toContainEqual(expect.objectContaining({ id: 'crd-stale' }));
    succeeded(await installation.yurt(`install --upgrade -f ${adminsOf('1.6')}`));
    expect(await installation.read(pathOf(admin, 'v1beta1'))).toMatchObject({
      metadata: { uid: metadata.uid },
      spec: { nodepools: ['porto'] },
    });
    expect((await installation.read(adminCrd)).status.storedVersions).toEqual(['v1beta1']);
    succeeded(await installation.yurt(`apply -f ${adminsOf('1.7')}`));
  });

  it('goes from 1.5 to 1.7 whole, keeping the live webhook settings', async () => {
    const { address } = await installation.serveConversion();
    succeeded(await installation.yurt(`install -f ${join(folder, '1.5')}`));
    const conversion = { webhook: { clientConfig: { ...address, service: null } } };
    for (const crd of [poolCrd, setCrd]) await installation.patch(crd, { spec: { conversion } });
    await installation.create({ ...pool('a'), apiVersion: 'apps.openyurt.io/v1beta1' }, admin);

    const upgrade = `install --upgrade -f ${join(folder, '1.7')}`;
    succeeded(await installation.yurt(upgrade));
    const { spec, status } = await installation.read(poolCrd);
    expect(spec.conversion.webhook.clientConfig).toEqual(address);
    expect(status.storedVersions).toEqual(['v1beta2']);
    expect((await installation.read(pathOf(admin, 'v1beta1'))).spec.nodepools).toEqual(['porto']);
    expect(succeeded(await installation.yurt(upgrade)).stdout).not.toContain('configured');
  });
});
