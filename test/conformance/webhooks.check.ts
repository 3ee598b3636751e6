import { join } from 'node:path';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { untilWebhooksAreCalled } from '../controller/admission.js';
import { installCrds, TestController } from '../controller/harness.js';
import { nodePool } from '../controller/resources.js';
import { TestNamespace, statefulSets } from '../controller/namespace.js';
import { lacksCluster, requestedKubernetes } from '../harness/binaries.js';
import { projectRoot } from '../harness/plugin.js';
import { freePort } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';

const shared = join(projectRoot, '../shared/third-party');

describe.skipIf(lacksCluster())("the webhooks, with OpenYurt's own files", () => {
  const cluster = useCluster();
  let controller: TestController;
  let ns: TestNamespace;

  beforeAll(async () => {
    cluster.startControllerManager('statefulset');
    ns = await TestNamespace.open(cluster);
    controller = await TestController.start(cluster, [
      `--webhook-url=https://127.0.0.1:${await freePort()}`,
    ]);
  });
  afterEach(async () => {
    await ns.kubectl('delete', 'crds', '--all');
    expect(controller.errors).toEqual([]);
  });

  it('admit the founding StatefulSet set with a warning, and it runs', async () => {
    await installCrds(cluster, buildCrds());
    await untilWebhooksAreCalled(ns);
    const file = join(shared, 'founding-statefulset.yaml');
    const { status, stderr } = await cluster.kubectl(['create', '-n', ns.name, '-f', file]);
    expect({ status, stderr }).toMatchObject({ status: 0 });
    // Older API servers cannot pass warnings on.
    if (!requestedKubernetes?.startsWith('1.18')) expect(stderr).toMatch(/Warning: .*selector/);
    await expect
      .poll(() => ns.list(statefulSets))
      .toMatchObject([{ spec: { replicas: 1 }, status: { replicas: 1 } }]);
  });

  it("give defaults on 0.6's CRD, and leave the CRD as it is", async () => {
    const file = join(shared, 'crds/0.6/apps.openyurt.io_nodepools.yaml');
    await ns.kubectl('create', '-f', file);
    await expect.poll(() => controller.stateOf('nodepool')).toBe('running');
    const pool = { ...nodePool('north', {}, {}, 'v1alpha1'), spec: {} };
    await expect.poll(async () => (await ns.dryRun(pool)).spec).toEqual({ type: 'Edge' });
    await controller.idleFor(12);
    const crds = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    expect(await ns.list(crds)).toMatchObject([{ metadata: { generation: 1 } }]);
  });
});
