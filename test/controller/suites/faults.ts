import { expect, it } from 'vitest';
import { betaSet, daemon, newTemplate, statefulTemplate, template } from '../resources.js';
import { deployments, type TestNamespace, statefulSets } from '../namespace.js';

const pools = ['north', 'south'];
const written = 'spec.workload.workloadTemplate.deploymentTemplate';

/** Needs the NodePools `north` and `south`, labelled `tier: edge`. */
export function faults(current: () => TestNamespace): void {
  async function identities(kind = deployments) {
    const workloads = await current().list(kind);
    return workloads.map(({ metadata, spec }) => ({ uid: metadata.uid, spec }));
  }

  const malformed = { matchExpressions: [{ key: 'tier', operator: 'Is', values: ['edge'] }] };
  it.each([
    [
      'a wrong type',
      template({}, { replicas: 'two' }),
      'AppDispatched',
      `${written}.spec.replicas`,
    ],
    [
      'what Kubernetes refuses',
      template({ name: 'Web' }),
      'AppUpdated',
      `${written}.spec.template.spec.containers[0].name`,
    ],
    [
      'nesting past the limit',
      template({}, { deep: JSON.parse(`${'['.repeat(3000)}${']'.repeat(3000)}`) }),
      'AppDispatched',
      'spec',
    ],
    [
      'more faults than are listed',
      template({ args: Array.from({ length: 50_000 }, () => 1) }),
      'AppDispatched',
      `${written}.spec.template.spec.containers[0].args[0]`,
    ],
    ['no template', null, 'AppDispatched', 'spec.workload.workloadTemplate'],
  ])(
    'names the field of %s, keeps the workloads, and recovers',
    async (_, deploymentTemplate, type, field) => {
      const ns = current();
      const set = await ns.run(betaSet({ pools }));
      const before = await identities();
      await ns.edit(set, { spec: { workload: { workloadTemplate: { deploymentTemplate } } } });
      const naming = expect.stringContaining(`${field}: `);
      expect(await ns.condition(set, type)).toMatchObject({ status: 'False', message: naming });
      await expect.poll(() => ns.events(set)).toContainEqual(naming);
      expect(await identities()).toEqual(before);

      await ns.edit(set, [{ op: 'replace', path: '/spec', value: set.spec }]);
      expect(await ns.condition(set, type)).toEqual({
        type,
        status: 'True',
        lastTransitionTime: expect.any(String),
      });
      expect(await identities()).toEqual(before);
    },
  );

  it('does not take a malformed selector for one that matches nothing', async () => {
    const ns = current();
    const made = await ns.run(daemon({ tier: 'edge' }));
    await ns.edit(made, [{ op: 'replace', path: '/spec/nodepoolSelector', value: malformed }]);
    expect(await ns.condition(made, 'WorkLoadFailure')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('spec.nodepoolSelector.matchExpressions[0].operator'),
    });
    expect(await ns.pools()).toEqual(pools);
  });

  it("lets one pool's bad patch hold up no other pool", async () => {
    const ns = current();
    const patches = [{ operation: 'remove', path: '/spec/template/spec/volumes/3' }];
    const set = await ns.run(
      betaSet({ pools }, undefined, [{ pools: ['north'], tweaks: { patches } }]),
    );
    expect(await ns.pools()).toEqual(['south']);
    expect((await ns.condition(set, 'AppDispatched')).message).toMatch(
      /^Pool "north": spec.workload.workloadTweaks\[0\].tweaks.patches\[0\]/,
    );
  });

  it('holds back a pool with an unknown field, and keeps what runs', async () => {
    const ns = current();
    const set = await ns.run(betaSet({ pools: ['north'] }));
    const before = await identities();
    const securityContxt = { runAsNonRoot: true };
    await ns.edit(set, [
      { op: 'replace', path: '/spec/pools', value: pools },
      ...newTemplate(set, template({ image: 'nginx:1.28', securityContxt })),
    ]);
    expect(await ns.condition(set, 'Stalled')).toMatchObject({
      status: 'True',
      message: expect.stringMatching(/containers\[0\].securityContxt: .*"securityContext"/),
    });
    expect(await identities()).toEqual(before);
  });

  it('holds back only the pool whose patch adds an unknown field', async () => {
    const ns = current();
    const patches = [{ operation: 'add', path: '/spec/template/spec/hostNetwrk', value: true }];
    const set = await ns.run(
      betaSet({ pools }, undefined, [{ pools: ['north'], tweaks: { patches } }]),
    );
    expect(await ns.pools()).toEqual(['south']);
    expect((await ns.condition(set, 'Stalled')).message).toMatch(/^Pool "north": .*hostNetwrk/);
  });

  it('runs a workload that is the same without its unknown field', async () => {
    const ns = current();
    const deploymentTemplate = template({ imagePullPolcy: 'IfNotPresent' });
    const set = await ns.run(betaSet({ pools }, { deploymentTemplate }));
    expect(await ns.pools()).toEqual(pools);
    expect(await ns.condition(set, 'Stalled')).toMatchObject({ status: 'False' });
  });

  it('runs with a negative history limit, and says that it is wrong', async () => {
    const ns = current();
    const set = await ns.run(betaSet({ pools, revisionHistoryLimit: -1 }));
    expect(await ns.pools()).toEqual(pools);
    expect((await ns.condition(set, 'AppDispatched')).message).toMatch(
      /^spec.revisionHistoryLimit/,
    );
  });

  it.each([
    ['serviceName', { statefulSetTemplate: { spec: { serviceName: 'other' } } }],
    ['volumeClaimTemplates', { statefulSetTemplate: { spec: { volumeClaimTemplates: [] } } }],
    ['deploymentTemplate', { statefulSetTemplate: null, deploymentTemplate: template() }],
  ])('never recreates a StatefulSet for a change of %s', async (field, workloadTemplate) => {
    const ns = current();
    const set = await ns.run(
      betaSet({ pools: ['north'] }, { statefulSetTemplate: statefulTemplate() }),
    );
    const before = await identities(statefulSets);
    await ns.edit(set, { spec: { workload: { workloadTemplate } } });
    expect(await ns.condition(set, 'AppUpdated')).toMatchObject({
      status: 'False',
      reason: 'UpdateWorkloadError',
      message: expect.stringMatching(`spec.workload.workloadTemplate.*${field}: `),
    });
    expect([await identities(statefulSets), await ns.pools()]).toEqual([before, []]);
    await ns.delete(set);
  });

  it('never recreates a Deployment for a change of selector', async () => {
    const ns = current();
    const set = await ns.run(betaSet({ pools: ['north'] }));
    const before = await identities();
    await ns.edit(
      set,
      newTemplate(set, JSON.parse(JSON.stringify(template()).replaceAll('"app"', '"name"'))),
    );
    expect((await ns.condition(set, 'AppUpdated')).message).toContain(`${written}.spec.selector: `);
    expect(await identities()).toEqual(before);
    await ns.delete(set);
  });

  it("stores the server's refusal, and tries again by itself", async () => {
    const ns = current();
    const hard = { 'count/deployments.apps': '0' };
    const quota = await ns.create({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'none' },
      spec: { hard },
    });
    await ns.patch(quota, { status: { hard, used: hard } }, '/status');
    const set = await ns.run(betaSet({ pools: ['north'] }));
    expect(await ns.condition(set, 'AppDispatched')).toMatchObject({
      status: 'False',
      reason: 'CreateWorkloadError',
      message: expect.stringContaining('quota'),
    });
    await ns.delete(quota);
    await expect.poll(() => ns.condition(set, 'AppDispatched')).toMatchObject({ status: 'True' });
    expect(await ns.pools()).toEqual(['north']);
  });
}
