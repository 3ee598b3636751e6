import { join } from 'node:path';
import { definitionsOf, type Kind, type Release, releases } from '@yurt-toolkit/schemas';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { installCrds } from '../controller/harness.js';
import {
  alphaSet,
  betaSet,
  daemon,
  newTemplate,
  nodePool,
  template,
  topologyPool,
} from '../controller/resources.js';
import { TestNamespace, statefulSets } from '../controller/namespace.js';
import { useController, writesAtRest } from '../controller/use-controller.js';
import { lacksCluster } from '../harness/binaries.js';
import { untilCrdsServed } from '../harness/crds.js';
import { projectRoot, yurt } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';

const shared = join(projectRoot, '../shared/third-party');
const founding = join(shared, 'founding-statefulset.yaml');

function storedVersion(kind: Kind, release: Release): string {
  return definitionsOf(kind).find(({ stored }) => stored.includes(release))!.version;
}

describe.skipIf(lacksCluster())("the workload controllers, with OpenYurt's own files", () => {
  const cluster = useCluster();
  const controller = useController(cluster, ['--controllers=yurtappset,yurtappdaemon']);
  let ns: TestNamespace;

  async function installRelease(release: Release) {
    const files = ['nodepools', 'yurtappsets', 'yurtappdaemons'].flatMap((plural) => [
      '-f',
      join(shared, 'crds', release, `apps.openyurt.io_${plural}.yaml`),
    ]);
    await ns.kubectl('create', ...files);
    await untilCrdsServed(cluster);
  }

  beforeAll(() => cluster.startControllerManager('deployment,replicaset,statefulset'));
  beforeEach(async () => {
    ns = await TestNamespace.open(cluster);
  });
  afterEach(() => ns.kubectl('delete', 'crds', '--all'));

  const hasItsStatefulSet = () =>
    expect
      .poll(() => ns.list(statefulSets))
      .toMatchObject([{ spec: { replicas: 1 }, status: { replicas: 1 } }]);

  it("run the founding StatefulSet set on 0.6's CRDs, with no webhook", async () => {
    await installRelease('0.6');
    await ns.kubectl('create', '-f', founding);
    await hasItsStatefulSet();
  });

  it('run it on our CRDs, through "apply --validate=warn"', async () => {
    await installCrds(cluster, buildCrds());
    const flags = ['--kubeconfig', cluster.kubeconfig, '-n', ns.name];
    expect(await yurt(['apply', '--validate=warn', '-f', founding, ...flags])).toMatchObject({
      status: 0,
    });
    await hasItsStatefulSet();
  });

  it.each(releases)(
    'run a set and a daemon on the CRDs of %s, and come to rest',
    async (release) => {
      await installRelease(release);
      await ns.create(nodePool('north', { tier: 'edge' }, {}, storedVersion('NodePool', release)));
      const isAlpha = storedVersion('YurtAppSet', release) === 'v1alpha1';
      const set = isAlpha
        ? alphaSet([topologyPool('north', { replicas: 1 })])
        : betaSet({ pools: ['north'] });
      for (const resource of [set, daemon({ tier: 'edge' })]) {
        const first = await ns.run(resource);
        const second = await ns.edit(first, newTemplate(first, template({ image: 'nginx:1.28' })));
        expect(second.status.currentRevision).not.toBe(first.status.currentRevision);
      }
      // The NodePools have a watch of their own, which may come back later after a new CRD.
      await expect.poll(() => ns.pools()).toEqual(['north', 'north']);
      // A pass that finds nothing to do must not rewrite a status that the CRD has pruned.
      const writes = await writesAtRest(cluster, controller);
      await ns.create(nodePool('unselected', {}, {}, storedVersion('NodePool', release)));
      expect(await writesAtRest(cluster, controller)).toBe(writes);
    },
  );
});
