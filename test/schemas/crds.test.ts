import { buildCrds, crdLabel } from '@yurt-toolkit/schemas/crds';
import { beforeAll, describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { convertingCrds, untilCrdsServed } from '../harness/crds.js';
import { useCluster } from '../harness/use-cluster.js';

describe.skipIf(lacksCluster())('our CRDs on a real API server', () => {
  const cluster = useCluster();

  /** Client-side apply, which copies each object into an annotation of at most 256 KB. */
  async function apply(items: object[], ...flags: string[]) {
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    return cluster.kubectl(['apply', '-f', '-', ...flags], list);
  }

  async function servedVersions(group: string): Promise<string[]> {
    const { body } = await cluster.request('GET', `/apis/${group}`);
    return (body.versions ?? []).map(({ version }: { version: string }) => version);
  }

  beforeAll(async () => {
    expect(await apply(buildCrds())).toMatchObject({ status: 0, stderr: '' });
    await untilCrdsServed(cluster);
  });

  it('carry our label, and serve only the stored version', async () => {
    const { stdout } = await cluster.kubectl(['get', 'crd', '-l', crdLabel, '-o', 'name']);
    expect(stdout.match(/(?<=\/)\w+/g)).toEqual([
      'nodepools',
      'platformadmins',
      'yurtappdaemons',
      'yurtappsets',
    ]);
    await expect.poll(() => servedVersions('iot.openyurt.io')).toEqual(['v1beta1']);
  });

  it("show OpenYurt's columns under its short names", async () => {
    const pool = {
      apiVersion: 'apps.openyurt.io/v1beta2',
      kind: 'NodePool',
      metadata: { name: 'north' },
      spec: { type: 'Edge' },
    };
    expect((await apply([pool])).status).toBe(0);
    const { stdout } = await cluster.kubectl(['get', 'np']);
    expect(stdout).toMatch(/^NAME +TYPE +READYNODES +NOTREADYNODES .*\nnorth +Edge/);
  });

  it('keep all of a template, a patch and spec.legacy', async () => {
    const deploymentTemplate = { metadata: { future: 1 }, spec: { future: { field: true } } };
    const patches = [{ operation: 'add', path: '/spec/x', value: { any: ['thing'] } }];
    const spec = {
      workload: {
        workloadTemplate: { deploymentTemplate },
        workloadTweaks: [{ tweaks: { patches } }],
      },
      legacy: {
        format: 1,
        digest: 'a',
        pools: [{ name: 'north', patch: { spec: { future: 1 } } }],
      },
    };
    const set = {
      apiVersion: 'apps.openyurt.io/v1beta1',
      kind: 'YurtAppSet',
      metadata: { name: 'web' },
      spec,
    };
    expect(await apply([set], '--server-side')).toMatchObject({ status: 0, stderr: '' });
    const { stdout } = await cluster.kubectl(['get', 'yas', 'web', '-o', 'json']);
    expect(JSON.parse(stdout).spec).toEqual(spec);
  });

  it('switch to serving every version through a webhook, and back', async () => {
    const service = { namespace: 'default', name: 'webhook', path: '/convert' };
    expect(await apply(convertingCrds({ service }))).toMatchObject({ status: 0, stderr: '' });
    await expect.poll(() => servedVersions('iot.openyurt.io')).toEqual(['v1beta1', 'v1alpha2']);
    expect(await apply(buildCrds())).toMatchObject({ status: 0, stderr: '' });
    await expect.poll(() => servedVersions('iot.openyurt.io')).toEqual(['v1beta1']);
  });
});
