import { afterEach, expect, it, onTestFinished } from 'vitest';
import { injectIn } from '../third-party-webhooks.js';
import { betaSet, newTemplate, template } from '../resources.js';
import { deployments, poolLabel, replicaSets, setLabel, type TestNamespace } from '../namespace.js';
import type { SuiteController } from '../use-controller.js';

const containers = '/spec/template/spec/containers';

/** Needs the NodePool `north`. */
export function drift(current: () => TestNamespace, controller: SuiteController): void {
  /** A label of somebody else's makes the controller plan the update again, from what is stored. */
  async function expectSecondPassToWriteNothing() {
    const ns = current();
    await controller.current.idle();
    for (const workload of await ns.list(deployments)) {
      const labels = { poked: workload.metadata.resourceVersion };
      const poked = await controller.current.afterReconciling(() =>
        ns.patch(workload, { metadata: { labels } }),
      );
      const { metadata, spec } = await ns.get(workload);
      expect([metadata.labels, spec]).toEqual([poked.metadata.labels, workload.spec]);
    }
  }
  afterEach(expectSecondPassToWriteNothing);

  async function start(deploymentTemplate = template()) {
    const ns = current();
    const set = await ns.run(betaSet({ pools: ['north'] }, { deploymentTemplate }));
    const { north } = await ns.byPool();
    return { ns, set, north, spec: async () => (await ns.get(north)).spec };
  }

  it('repairs hand edits to what it manages', async () => {
    const { ns, north, spec } = await start(
      template({ env: [{ name: 'A', value: '1' }] }, { replicas: 2 }),
    );
    await ns.patch(north, [
      { op: 'replace', path: '/spec/replicas', value: 5 },
      { op: 'replace', path: `${containers}/0/image`, value: 'httpd:2' },
      { op: 'remove', path: `${containers}/0/env` },
      { op: 'replace', path: '/spec/template/spec/nodeSelector', value: { other: 'nodes' } },
    ]);
    await expect.poll(spec).toEqual(north.spec);
    await ns.patch(north, { metadata: { labels: { [poolLabel]: 'south', [setLabel]: null } } });
    await expect
      .poll(async () => (await ns.get(north)).metadata.labels)
      .toEqual(north.metadata.labels);
    expect(await ns.pools()).toEqual(['north']);
  });

  it('brings back the very pod template, so that the pods which still run it stay', async () => {
    const { ns, set, north, spec } = await start();
    await ns.edit(set, newTemplate(set, template({}, { replicas: 2 })));
    await ns.patch(north, [{ op: 'replace', path: `${containers}/0/image`, value: 'typo:1' }]);
    await expect.poll(async () => (await spec()).template).toEqual(north.spec.template);
  });

  it('repairs an edit that cannot stand beside what it manages', async () => {
    const { ns, north, spec } = await start(template({ livenessProbe: { httpGet: { port: 80 } } }));
    const value = { exec: { command: ['true'] } };
    await ns.patch(north, [{ op: 'replace', path: `${containers}/0/livenessProbe`, value }]);
    await expect.poll(spec).toEqual(north.spec);
  });

  it("keeps other managers' additions, also through an update", async () => {
    const { ns, set, north, spec } = await start(template({ env: [{ name: 'A', value: '1' }] }));
    await ns.kubectl('rollout', 'restart', `deployment/${north.metadata.name}`);
    const edited = await ns.patch(north, [
      { op: 'add', path: `${containers}/0`, value: { name: 'proxy', image: 'envoy:1' } },
      { op: 'add', path: `${containers}/1/env/-`, value: { name: 'TRACE', value: 'on' } },
      { op: 'add', path: '/metadata/labels/team', value: 'edge' },
    ]);
    await expectSecondPassToWriteNothing();
    expect(await spec()).toEqual(edited.spec);

    await ns.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    await expectSecondPassToWriteNothing();
    expect(await ns.get(north)).toMatchObject({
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

  it("keeps others' items in every keyed list that the template empties", async () => {
    const lists = (name: string, port: number) => ({
      container: {
        env: [{ name, value: '1' }],
        ports: [{ containerPort: port }],
        volumeMounts: [{ name, mountPath: `/${name}` }],
      },
      pod: {
        volumes: [{ name, emptyDir: {} }],
        initContainers: [{ name, image: 'busybox:1' }],
        imagePullSecrets: [{ name }],
        hostAliases: [{ ip: `10.0.0.${port}`, hostnames: [name] }],
        schedulingGates: [{ name }],
        topologySpreadConstraints: [
          { topologyKey: name, maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway' },
        ],
      },
    });
    const [ours, theirs] = [lists('ours', 80), lists('theirs', 81)];
    const { ns, set, north, spec } = await start(template(ours.container, {}, ours.pod));
    const additions = (to: string, fields: Record<string, object[]>) =>
      Object.entries(fields).map(([key, [value]]) => ({
        op: 'add',
        path: `${to}/${key}/-`,
        value,
      }));
    await ns.patch(north, [
      ...additions(`${containers}/0`, theirs.container),
      ...additions('/spec/template/spec', theirs.pod),
    ]);
    await ns.edit(set, newTemplate(set, template()));
    await expectSecondPassToWriteNothing();
    expect((await spec()).template.spec).toMatchObject({
      ...theirs.pod,
      containers: [theirs.container],
    });
  });

  it('undoes a "kubectl rollout undo" whole', async () => {
    const first = template({ command: ['old'], env: [{ name: 'DEBUG', value: '1' }] });
    first.spec.template.spec.containers.push({ name: 'legacy', image: 'legacy:1' });
    const { ns, set, north, spec } = await start(first);
    await expect.poll(() => ns.list(replicaSets)).toHaveLength(1);
    await ns.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    await expect.poll(() => ns.list(replicaSets)).toHaveLength(2);
    const { template: second } = await spec();
    await controller.current.afterReconciling(() =>
      ns.kubectl('rollout', 'undo', `deployment/${north.metadata.name}`),
    );
    await expect.poll(async () => (await spec()).template).toEqual(second);
  });

  it('lives with a webhook that injects a sidecar and rewrites images', async () => {
    await injectIn(current());
    const { ns, set, north, spec } = await start();
    // Without the webhook, a later restart of the controller would rightly put the image back.
    onTestFinished(async () => void (await ns.delete(set)));
    const admitted = [{ image: 'mirror.example.com/nginx:1.27' }, { name: 'proxy' }];
    expect(north.spec.template.spec.containers).toMatchObject(admitted);
    await ns.edit(set, newTemplate(set, template({}, { replicas: 2 })));
    await expectSecondPassToWriteNothing();
    expect(await spec()).toEqual({ ...north.spec, replicas: 2 });
  });

  it('leaves the replicas to an autoscaler once the resource stops setting them', async () => {
    const { ns, set, north, spec } = await start(template({}, { replicas: 3 }));
    await ns.edit(set, newTemplate(set, template()));
    expect(await spec()).toEqual(north.spec);
    await ns.patch(north, { spec: { replicas: 4 } }, '/scale');
    await ns.edit(set, newTemplate(set, template({ image: 'nginx:1.28' })));
    expect(await spec()).toMatchObject({
      replicas: 4,
      template: { spec: { containers: [{ image: 'nginx:1.28' }] } },
    });
  });
}
