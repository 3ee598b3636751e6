import { join } from 'node:path';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { version } from '../cluster/objects.js';
import { installCrds, TestController } from '../controller/harness.js';
import { nodePool } from '../controller/resources.js';
import { aWhile, Site, statefulSets } from '../controller/site.js';
import { lacksCluster } from '../harness/binaries.js';
import { TestCluster } from '../harness/cluster.js';
import { projectRoot } from '../harness/plugin.js';
import { freePort } from '../harness/process.js';

const shared = join(projectRoot, '../shared/third-party');

describe.skipIf(lacksCluster(version))("the webhooks, with OpenYurt's own files", () => {
  let cluster: TestCluster;
  let controller: TestController;
  let site: Site;

  beforeAll(async () => {
    cluster = await TestCluster.start({ version });
    cluster.startControllerManager('statefulset');
    site = await Site.open(cluster);
    controller = await TestController.start(cluster, [
      `--webhook-url=https://127.0.0.1:${await freePort()}`,
    ]);
  });
  afterEach(async () => {
    await site.kubectl('delete', 'crds', '--all');
    expect(controller.errors).toEqual([]);
  });
  afterAll(async () => {
    await controller?.kill();
    await cluster?.stop();
  });

  it('admit the founding StatefulSet set with a warning, and it runs', async () => {
    await installCrds(cluster, buildCrds());
    const served = () => cluster.request('GET', '/apis/apps.openyurt.io/v1alpha1/yurtappsets');
    await expect.poll(served).toMatchObject({ status: 200 });
    await aWhile();
    const file = join(shared, 'founding-statefulset.yaml');
    const { status, stderr } = await cluster.kubectl(['create', '-n', site.name, '-f', file]);
    expect({ status, stderr }).toMatchObject({ status: 0 });
    // Older API servers cannot pass warnings on.
    if (!version?.startsWith('1.18')) expect(stderr).toMatch(/Warning: .*selector/);
    await expect
      .poll(() => site.list(statefulSets))
      .toMatchObject([{ spec: { replicas: 1 }, status: { replicas: 1 } }]);
  });

  it("give defaults on 0.6's CRD, and leave the CRD as it is", async () => {
    const file = join(shared, 'crds/0.6/apps.openyurt.io_nodepools.yaml');
    await site.kubectl('create', '-f', file);
    await expect.poll(() => controller.stateOf('nodepool')).toBe('running');
    await aWhile();
    const pool = await site.create({ ...nodePool('north', {}, {}, 'v1alpha1'), spec: {} });
    expect(pool.spec).toEqual({ type: 'Edge' });
    const crds = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    expect(await site.list(crds)).toMatchObject([{ metadata: { generation: 1 } }]);
  });
});
