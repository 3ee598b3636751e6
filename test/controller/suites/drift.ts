import { expect, it } from 'vitest';
import { injectIn } from '../injector.js';
import { betaSet, newTemplate, template } from '../resources.js';
import { aWhile, poolLabel, setLabel, type Site, writesAtRest } from '../site.js';

const containers = '/spec/template/spec/containers';

/** Needs the NodePool `north`. */
export function drift(current: () => Site): void {
  async function start(deploymentTemplate = template()) {
    const site = current();
    const set = await site.run(betaSet({ pools: ['north'] }, { deploymentTemplate }));
    const { north } = await site.byPool();
    return { site, set, north, spec: async () => (await site.get(north)).spec };
  }

  it('repairs hand edits to what it manages', async () => {
    const { site, north, spec } = await start(
      template({ env: [{ name: 'A', value: '1' }] }, { replicas: 2 }),
    );
    await site.patch(north, [
      { op: 'replace', path: '/spec/replicas', value: 5 },
      { op: 'replace', path: `${containers}/0/image`, value: 'httpd:2' },
      { op: 'remove', path: `${containers}/0/env` },
      { op: 'replace', path: '/spec/template/spec/nodeSelector', value: { other: 'nodes' } },
    ]);
    await expect.poll(spec).toEqual(north.spec);
    await site.patch(north, { metadata: { labels: { [poolLabel]: 'south', [setLabel]: null } } });
    await expect
      .poll(async () => (await site.get(north)).metadata.labels)
      .toEqual(north.metadata.labels);
    expect(await site.pools()).toEqual(['north']);
  });

  it('repairs an edit that cannot stand beside what it manages', async () => {
    const { site, north, spec } = await start(
      template({ livenessProbe: { httpGet: { port: 80 } } }),
    );
    const value = { exec: { command: ['true'] } };
    await site.patch(north, [{ op: 'replace', path: `${containers}/0/livenessProbe`, value }]);
    await expect.poll(spec).toEqual(north.spec);
  });

  it("keeps other managers' additions, also through an update", async () => {
    const { site, set, north, spec } = await start(template({ env: [{ name: 'A', value: '1' }] }));
    await site.kubectl('rollout', 'restart', `deployment/${north.metadata.name}`);
    const edited = await site.patch(north, [
      { op: 'add', path: `${containers}/0`, value: { name: 'proxy', image: 'envoy:1' } },
      { op: 'add', path: `${containers}/1/env/-`, value: { name: 'TRACE', value: 'on' } },
      { op: 'add', path: '/metadata/labels/team', value: 'edge' },
    ]);
    await aWhile();
    expect(await spec()).toEqual(edited.spec);

    await site.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    expect(await site.get(north)).toMatchObject({
      metadata: { labels: { team: 'edge' } },
      spec: {
        template: {
          metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': expect.any(String) } },
          spec: {
            containers: [{ name: 'proxy' }, { image: 'nginx:1.28', env: [{ name: 'TRACE' }] }],
          },
        },
      },
    });
  });

  it('lives with a webhook that injects a sidecar and rewrites images', async () => {
    await injectIn(current());
    const { site, set, north, spec } = await start();
    const admitted = [{ image: 'mirror.example.com/nginx:1.27' }, { name: 'proxy' }];
    expect(north.spec.template.spec.containers).toMatchObject(admitted);
    await site.edit(set, newTemplate(set, template({}, { replicas: 2 })));
    await writesAtRest(site.cluster);
    expect(await spec()).toEqual({ ...north.spec, replicas: 2 });
    await site.delete(set);
  });

  it('leaves the replicas to an autoscaler once the resource stops setting them', async () => {
    const { site, set, north, spec } = await start(template({}, { replicas: 3 }));
    await site.edit(set, newTemplate(set, template()));
    expect(await spec()).toEqual(north.spec);
    await site.patch(north, { spec: { replicas: 4 } }, '/scale');
    await site.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    expect(await spec()).toMatchObject({
      replicas: 4,
      template: { spec: { containers: [{ image: 'nginx:1.28' }] } },
    });
  });
}
