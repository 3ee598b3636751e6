import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { releases } from '@yurt-toolkit/schemas';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterEach, describe, expect, it } from 'vitest';
import { alphaSet, appSet, pool } from '../cluster/objects.js';
import { placeOf, Session, succeeded } from '../cluster/session.js';
import { findProgram, lacks, lacksCluster } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';

// Relative to the project's root, where the plugin runs.
const shared = '../shared/third-party';
const read = (path: string) => readFileSync(join(projectRoot, shared, path), 'utf8');
const platformAdmins = (release: string) =>
  read(`crds/${release}/iot.openyurt.io_platformadmins.yaml`);
const helm = findProgram('helm', 'kubernetes-helm');

describe.skipIf(lacksCluster())("apply with OpenYurt's own CRDs", () => {
  const session = new Session();
  afterEach(() => session.kubectl('delete crds --all'));

  const installCrds = async (release: string) =>
    succeeded(await session.yurt(`apply -f ${shared}/crds/${release}`));
  const storageVersion = async () =>
    (await session.get('crd/platformadmins.iot.openyurt.io')).spec.versions.find(
      ({ storage }) => storage,
    ).name;

  it.each(releases)('installs those of %s, and knows the release by them', async (release) => {
    await installCrds(release);
    const { stdout, stderr } = await installCrds(release);
    expect(stderr).toContain(`OpenYurt ${release}, from the API versions`);
    expect(stdout).toMatch(/^(.* unchanged\n)+$/);
  });

  it('applies the largest CRD, which kubectl cannot, over one that kubectl applied', async () => {
    await session.kubectl('apply', platformAdmins('1.4'));
    const plain = await session.cluster.kubectl(['apply', '-f', '-'], platformAdmins('1.6'));
    expect(plain.stderr).toContain('Too long');
    succeeded(await session.yurt('apply', platformAdmins('1.6')));
    expect(await storageVersion()).toBe('v1beta1');
  });

  it.skipIf(lacks(helm, 'Helm'))('applies it over one that Helm installed', async () => {
    const chart = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: crds\nversion: 1.0.0\n',
      'crds/platformadmins.yaml': platformAdmins('1.5'),
    });
    succeeded(
      await run(helm!, ['install', 'crds', chart, '--kubeconfig', session.cluster.kubeconfig]),
    );
    succeeded(await session.yurt('apply', platformAdmins('1.6')));
    expect(await storageVersion()).toBe('v1beta1');
  });

  it("refuses the CRD that would lose a stored PlatformAdmin's pool", async () => {
    const spec = { version: 'minnesota', poolName: 'a' };
    const admin = {
      apiVersion: 'iot.openyurt.io/v1alpha2',
      kind: 'PlatformAdmin',
      metadata: { name: 'edgex' },
      spec,
    };
    await installCrds('1.5');
    await session.kubectl('create', admin);
    const { status, stderr } = await session.yurt('apply --force-conflicts', platformAdmins('1.6'));
    expect(status).toBe(1);
    expect(stderr).toMatch(/lose data, such as spec.poolName of "edgex".*install --upgrade/);
    expect(await storageVersion()).toBe('v1alpha2');
  });

  it('refuses what their conversion would drop, whichever controller runs', async () => {
    await installCrds('1.6');
    const set = alphaSet('old', { tolerations: [{ key: 'edge', operator: 'Exists' }] });
    for (const flags of ['', ' --validate=ignore', ' --openyurt-version embedded']) {
      const { status, stderr } = await session.yurt(`apply${flags}`, set);
      expect(status).toBe(1);
      const findings = stderr.match(new RegExp(`${placeOf('tolerations', [set])}.*`, 'g'));
      expect(findings).toEqual([expect.stringMatching(/error: .*would drop the tolerations/)]);
    }
  });

  it('works in the stored versions though the conversion webhook is missing, and names it otherwise', async () => {
    await installCrds('1.7');
    succeeded(await session.yurt('apply', pool('a'), appSet('web', { pools: ['a'] })));
    expect(succeeded(await session.yurt('status')).stdout).toContain('default/web');
    const { status, stderr } = await session.yurt('apply', alphaSet('old'));
    expect(status).toBe(1);
    expect(stderr).toMatch(/conversion webhook .* points at a Service that does not exist/);
  });

  it.each(['0.6', 'ours'])(
    'applies the mis-indented StatefulSet set under --validate=warn: %s',
    async (crds) => {
      await (crds === 'ours' ? session.yurt('apply', ...buildCrds()) : installCrds(crds));
      const manifest = read('founding-statefulset.yaml');
      expect((await session.yurt('apply', manifest)).status).toBe(1);
      succeeded(await session.yurt('apply --validate=warn', manifest));
      const served = crds === 'ours' ? 'v1beta1' : 'v1alpha1';
      const stored = await session.kubectl(
        `get --raw /apis/apps.openyurt.io/${served}/yurtappsets`,
      );
      const { stdout } = succeeded(
        await session.yurt('render --cluster --openyurt-version embedded -o json', stored),
      );
      expect(JSON.parse(stdout).items).toMatchObject([
        { kind: 'StatefulSet', spec: { replicas: 1 } },
      ]);
    },
  );
});
