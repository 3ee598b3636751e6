import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allEdgexVersions, builtInCatalogue, edgexComponents } from '@yurt-toolkit/core/kinds';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { imagesOf, platformAdmin, untilReady } from '../controller/edgex.js';
import { TestController } from '../controller/harness.js';
import { nodePool } from '../controller/resources.js';
import { deployments, TestNamespace } from '../controller/namespace.js';
import { writesAtRest } from '../controller/use-controller.js';
import { lacksCluster } from '../harness/binaries.js';
import { untilCrdsServed } from '../harness/crds.js';
import { projectRoot, yurt } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';

const shared = join(projectRoot, '../shared/third-party');
const folder = join(shared, 'edgex');
const catalogueFlag = `--edgex-catalogue=${folder}`;

it("has OpenYurt's plain napa built in", () => {
  const { versions } = JSON.parse(readFileSync(join(folder, 'config-nosecty.json'), 'utf8'));
  const theirs = versions.find(({ versionName }) => versionName === 'napa');
  // Go leaves empty values, and its catalogue has named items in no fixed order.
  const plain = (parts) =>
    JSON.parse(JSON.stringify(parts), (key, value) => {
      if (key === 'creationTimestamp' || JSON.stringify([key, value]) === '["resources",{}]')
        return;
      return Array.isArray(value) ? value.toSorted((a, b) => (a.name < b.name ? -1 : 1)) : value;
    });
  const { components, configMaps } = theirs;
  expect(plain(builtInCatalogue.parts('napa'))).toEqual(plain({ components, configMaps }));
});

describe.skipIf(lacksCluster())("a PlatformAdmin, with OpenYurt's own files", () => {
  const cluster = useCluster({ controllerManager: true });
  let ns: TestNamespace;
  let controller: TestController | undefined;

  const crdFiles = (release: string, names: string[]) =>
    names.flatMap((name) => ['-f', join(shared, 'crds', release, `${name}.yaml`)]);
  const crdsOf = (release: string) =>
    crdFiles(release, [
      'apps.openyurt.io_nodepools',
      'apps.openyurt.io_yurtappsets',
      'iot.openyurt.io_platformadmins',
    ]);

  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });
  afterEach(() => controller?.kill());

  const editions = allEdgexVersions.flatMap((edgex) =>
    [false, true].map((security) => ({ edgex, security })),
  );
  it.each(editions)(
    'renders all of $edgex.name, security $security, as the API server accepts it',
    async ({ edgex, security }) => {
      const components = edgexComponents(edgex, security).map((name) => ({ name }));
      const spec = { version: edgex.name, security, nodepools: ['north'], components };
      const flags = ['--openyurt-version=embedded', '--pool=north', '-o=json', catalogueFlag];
      const input = JSON.stringify(platformAdmin('edge', spec));
      const { stdout, stderr } = await yurt(['render', '-f-', ...flags], { input });
      expect(stdout, stderr).not.toBe('');
      const workloads = JSON.parse(stdout).items.filter(({ kind }) => kind === 'Deployment');
      expect(workloads).toHaveLength(components.length);
      const created = await cluster.kubectl(['create', '--dry-run=server', '-f', '-'], stdout);
      expect(created.status, created.stderr).toBe(0);
    },
  );

  it.each([
    ['1.4', 'v1alpha2', 'v1beta1'],
    ['1.5', 'v1alpha2', 'v1beta1'],
    ['1.6', 'v1beta1', 'v1beta1'],
    ['1.7', 'v1beta1', 'v1beta2'],
  ])('runs on the CRDs of %s', async (release, adminVersion, poolVersion) => {
    await ns.kubectl('create', ...crdsOf(release));
    await untilCrdsServed(cluster);
    await ns.create(nodePool('north', {}, {}, poolVersion));
    controller = await TestController.start(cluster, [catalogueFlag, '--leader-elect=false']);
    const pools = adminVersion === 'v1beta1' ? { nodepools: ['north'] } : { poolName: 'north' };
    const spec = { ...pools, components: [{ name: 'yurt-iot-dock' }] };
    const admin = await ns.create(platformAdmin('edge', spec, adminVersion));
    expect((await untilReady(ns, admin)).status.readyComponentNum).toBe(6);

    await ns.patch(admin, { spec: { version: 'levski', security: true } });
    expect((await untilReady(ns, admin)).status.readyComponentNum).toBe(8);
    expect(await imagesOf(ns, 'edgex-redis')).toEqual({ north: 'redis:7.0.5-alpine' });
    await writesAtRest(cluster, { current: controller });

    await ns.delete(admin);
    await expect.poll(() => ns.get(admin)).toBeUndefined();
    await expect.poll(() => ns.list(deployments), { timeout: 120_000 }).toEqual([]);
    expect(controller.errors).toEqual([]);
    await ns.kubectl('delete', ...crdsOf(release));
  });
});
