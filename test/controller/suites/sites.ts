import { convertObject } from '@yurt-toolkit/core/kinds';
import { expect, it, onTestFinished } from 'vitest';
import { yurt } from '../../harness/plugin.js';
import type { Loose } from '../../oracle/seeds.js';
import { statefulSets, type TestNamespace } from '../namespace.js';
import { alphaSet, beta, betaSet, nodePool, statefulTemplate, topologyPool } from '../resources.js';

const pools = ['north', 'south'];

/** Needs the NodePools `north` and `south`. */
export function sites(current: () => TestNamespace, kubeconfig: () => string): void {
  const run = (line: string, input?: object) =>
    yurt([...line.split(' '), '-n', current().name, '--openyurt-version=embedded'], {
      env: { KUBECONFIG: kubeconfig() },
      input: JSON.stringify(input),
    });
  const each = async (read: (spec: Loose) => unknown, kind?: typeof statefulSets) =>
    Object.fromEntries(
      Object.entries(await current().byPool(kind)).map(([pool, { spec }]) => [pool, read(spec)]),
    );

  it("fills in each pool's own values, and holds back one that lacks them", async () => {
    const ns = current();
    const own = [nodePool('shop-1', { id: '001' }), nodePool('shop-2')];
    for (const pool of own) {
      await ns.create(pool);
      onTestFinished(async () => void (await ns.delete(pool)));
      await ns.patch(pool, { metadata: { annotations: { city: 'Le Mans' } } });
    }
    const path = '/spec/template/spec/containers/0/args';
    const value = ['{{nodepool-label:id}} in {{nodepool-annotation:city}}'];
    const tweak = {
      nodepoolSelector: {},
      tweaks: { patches: [{ operation: 'add', path, value }] },
    };
    const set = await ns.create(betaSet({ pools: ['shop-1', 'shop-2'] }, undefined, [tweak]));
    const args = () => each((spec) => spec.template.spec.containers[0].args[0]);
    const failure = async () => (await ns.condition(set, 'Stalled'))?.message;
    await expect.poll(args).toEqual({ 'shop-1': '001 in Le Mans' });
    await expect.poll(failure).toMatch(/"shop-2".*has no label "id"/);

    await ns.patch(own[1], { metadata: { labels: { id: '002' } } });
    await ns.patch(own[0], { metadata: { annotations: { city: 'Ulm' } } });
    const filled = { 'shop-1': '001 in Ulm', 'shop-2': '002 in Le Mans' };
    await expect.poll(args).toEqual(filled);

    await ns.patch(own[0], { metadata: { labels: { id: null } } });
    await expect.poll(failure).toMatch(/"shop-1".*has no label "id"/);
    expect(await args()).toEqual(filled);
    await ns.delete(set);
  });

  const images = () => each((spec) => spec.template.spec.containers[0].image);

  it('follows "set image", which the next apply undoes without a conflict', async () => {
    const manifest = betaSet({ pools });
    expect((await run('apply -f -', manifest)).status).toBe(0);
    const line = 'set image yurtappset/web web=nginx:1.28 --pool south';
    await run(`${line} --dry-run=server`);
    expect((await current().get(manifest)).metadata.generation).toBe(1);
    expect((await run(line)).stdout).toContain('The pods restart in 1 of 2 pools: "south".');
    await expect.poll(images).toEqual({ north: 'nginx:1.27', south: 'nginx:1.28' });
    expect((await run('apply -f -', manifest)).status).toBe(0);
    await expect.poll(images).toEqual({ north: 'nginx:1.27', south: 'nginx:1.27' });
  });

  it('follows "set image" on a set that is stored from v1alpha1', async () => {
    await current().run(convertObject(alphaSet(pools.map((name) => topologyPool(name))), beta));
    const { status, stderr } = await run('set image yas web web=nginx:1.28 --pool north');
    expect(status, stderr).toBe(0);
    await expect.poll(images).toEqual({ north: 'nginx:1.28', south: 'nginx:1.27' });
  });

  it('loses no volume claim to "set replicas" without a word', async () => {
    const policy = { replicas: 2, persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } };
    await current().run(betaSet({ pools }, { statefulSetTemplate: statefulTemplate({}, policy) }));
    const line = 'set replicas yurtappset/web 1 --pool north';
    expect(await run(line)).toMatchObject({ status: 1, stdout: '' });
    expect((await run(`${line} --allow-removal`)).status).toBe(0);
    await expect
      .poll(() => each((spec) => spec.replicas, statefulSets))
      .toEqual({ north: 1, south: 2 });
  });
}
