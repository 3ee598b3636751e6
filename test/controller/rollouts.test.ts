import { buildPlanCrds } from '@yurt-toolkit/schemas/crds';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { crdOf } from '../cluster/installation.js';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { pods, revisionLabel, revisions, statefulSets, TestNamespace } from './namespace.js';
import {
  alpha,
  betaSet,
  daemon,
  newTemplate,
  nodePool,
  statefulTemplate,
  template,
} from './resources.js';
import { following, imageOf, plansPath, rolloutPlan, runKubelets, setOnline } from './rollouts.js';
import { useController, writesAtRest } from './use-controller.js';

const kinds = ['NodePool', 'YurtAppSet', 'YurtAppDaemon', 'YurtAppOverrider'] as const;
const crds = [...kinds.map((kind) => crdOf(kind, '1.6')), ...buildPlanCrds()];

describe.skipIf(lacksCluster())('staged rollouts, on OpenYurt’s CRDs', () => {
  const cluster = useCluster({ crds, controllerManager: true });
  const controller = useController(cluster);
  let stopKubelets: () => Promise<void>;
  beforeAll(() => void (stopKubelets = runKubelets(cluster)));
  afterAll(() => stopKubelets());

  /** Pools `a`, `b` and `c`, and a plan, all of one test's own. `a` is the canary. */
  async function fleet(
    resourceFor: (labels: object) => ReturnType<typeof betaSet | typeof daemon>,
  ) {
    const ns = await TestNamespace.open(cluster);
    const named = (short: string) => `${ns.name}-${short}`;
    const poolOf = (short: string) => nodePool(named(short), { fleet: ns.name }, {}, 'v1beta1');
    const join = async (short: string) => {
      await setOnline(cluster, named(short), true);
      await ns.create(poolOf(short));
    };
    for (const short of 'abc') await join(short);
    const canary = { name: 'canary', pools: [named('a')] };
    await cluster.request('POST', plansPath, rolloutPlan(ns.name, { stages: [canary] }));
    const resource = following(ns.name, resourceFor({ fleet: ns.name }));
    await ns.create(resource);

    const reason = async () => {
      const { status, metadata } = await ns.get(resource);
      if (status?.observedGeneration !== metadata.generation) return undefined;
      const health = status.conditions.filter(({ type }) =>
        /^(Ready|Reconciling|Stalled)$/.test(type),
      );
      return health.find((each) => each.status === 'True').reason;
    };
    const record = async () =>
      (await ns.list(revisions))
        .flatMap(({ metadata }) =>
          JSON.parse(metadata.annotations?.['yurt-toolkit/rollout'] ?? '[]'),
        )
        .sort((left, right) => right.serial - left.serial)[0];
    /** Such as `a=2 b=1`. */
    const tags = async () =>
      Object.entries(await ns.byPool())
        .map(
          ([pool, workload]) =>
            `${pool.slice(ns.name.length + 1)}=${imageOf(workload).split(':')[1]}`,
        )
        .sort()
        .join(' ');
    const reaches = async (wantedReason: string, wantedTags: string) =>
      expect.poll(async () => [await reason(), await tags()]).toEqual([wantedReason, wantedTags]);
    return {
      ...{ ns, resource, named, poolOf, join, reason, record, reaches },
      workload: async (short: string) => (await ns.byPool())[named(short)],
      plan: (spec: object, first = {}, ...later: object[]) =>
        cluster.request('PATCH', `${plansPath}/${ns.name}`, {
          spec: { ...spec, stages: [{ ...canary, ...first }, ...later] },
        }),
      release: (tag: string, spec = {}) =>
        ns.patch(resource, newTemplate(resource, web(tag, spec))),
      steer: (key: string, value: string | null) =>
        ns.patch(resource, { metadata: { annotations: { [`yurt-toolkit/${key}`]: value } } }),
    };
  }

  const web = (tag: string, spec = {}) => template({ image: `web:${tag}` }, spec);
  const setOf = (
    matchLabels: object,
    workloadTemplate: object = { deploymentTemplate: web('1') },
    tweaks?: object[],
  ) =>
    betaSet(
      { nodepoolSelector: { matchLabels }, revisionHistoryLimit: 1 },
      workloadTemplate,
      tweaks,
    );

  it('holds the other pools at the last completed revision, whatever happens to them', async () => {
    const { ns, resource, ...shop } = await fleet(setOf);
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
    const first = (await shop.workload('b')).metadata.labels[revisionLabel];
    await shop.plan({}, { soak: '1h' }, { name: 'rest', approval: true });
    await shop.release('2');
    await shop.reaches('StageSoaking', 'a=2 b=1 c=1');
    const { id } = await shop.record();

    await shop.release('2', { replicas: 2 });
    await ns.observed(resource);
    await shop.join('d');
    await ns.delete(await shop.workload('c'));
    const edit = [
      { op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'web:hand' },
    ];
    await ns.patch(await shop.workload('b'), edit);
    await shop.reaches('StageSoaking', 'a=2 b=1 c=1 d=1');
    await controller.current.idle();
    await ns.kubectl('rollout', 'undo', `deployment/${(await shop.workload('b')).metadata.name}`);
    await shop.reaches('StageSoaking', 'a=2 b=1 c=1 d=1');
    expect(Object.values(await ns.byPool()).map(({ spec }) => spec.replicas)).toEqual([2, 2, 2, 2]);
    expect((await shop.record()).id).toBe(id);
    expect((await ns.list(revisions)).map(({ metadata }) => metadata.name)).toContain(first);
    const series = `yurt_toolkit_rollout_pools{kind="YurtAppSet",namespace="${ns.name}",name="web",stage="rest",state="waiting"}`;
    expect(await controller.current.metric(series)).toBe(3);

    await shop.plan({}, {}, { name: 'rest', approval: true });
    await shop.reaches('AwaitingApproval', 'a=2 b=1 c=1 d=1');
    await shop.steer('rollout-paused', 'true');
    await shop.steer('rollout-approved', `${id}/start/rest`);
    await shop.reaches('RolloutPaused', 'a=2 b=1 c=1 d=1');
    await shop.release('3');
    await shop.steer('rollout-paused', null);
    await shop.reaches('AwaitingApproval', 'a=3 b=1 c=1 d=1');

    await setOnline(cluster, shop.named('d'), false);
    await expect.poll(() => controller.current.metric(series)).toBe(2);
    await shop.steer('rollout-approved', `${(await shop.record()).id}/start/rest`);
    await shop.reaches('AllPoolsReady', 'a=3 b=3 c=3 d=1');
    expect((await ns.condition(resource, 'PoolsDeferred')).message).toContain(shop.named('d'));
    await setOnline(cluster, shop.named('d'), true);
    await shop.reaches('AllPoolsReady', 'a=3 b=3 c=3 d=3');
    await expect.poll(async () => (await ns.list(revisions)).length).toBe(1);
    expect((await ns.events(resource)).join()).toMatch(/Normal StageSoaking.*/);

    const before = await writesAtRest(cluster, controller);
    await controller.restart();
    expect(await writesAtRest(cluster, controller)).toBe(before);

    await shop.steer('rollout-plan', null);
    await expect
      .poll(async () => JSON.stringify([await ns.byPool(), await ns.list(revisions)]))
      .not.toContain('yurt-toolkit/rollout');
    await expect.poll(() => ns.condition(resource, 'RolledOut')).toBeUndefined();
  });

  it('takes a daemon’s failed overrider back, and leaves its spec alone', async () => {
    const { ns, resource, ...shop } = await fleet((labels) =>
      daemon(labels, { deploymentTemplate: web('1') }),
    );
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
    const podsBefore = (await ns.list(pods)).map(({ metadata }) => metadata.uid);
    const overrider = await ns.create({
      apiVersion: alpha,
      kind: 'YurtAppOverrider',
      metadata: { name: 'web' },
      subject: { apiVersion: alpha, kind: 'YurtAppDaemon', name: 'web' },
      entries: [
        { pools: ['*'], items: [{ image: { containerName: 'web', imageClaim: 'web:bad' } }] },
      ],
    });
    await shop.reaches('StageUpdating', 'a=bad b=1 c=1');
    await shop.plan({ deadline: '1s', onFailure: 'rollback' });
    await shop.reaches('RolloutHalted', 'a=1 b=1 c=1');
    expect((await ns.condition(resource, 'Stalled')).message).toContain(
      `Pool "${shop.named('a')}": It is not ready after 1s.`,
    );
    await expect
      .poll(async () => (await ns.list(pods)).map(({ metadata }) => metadata.uid))
      .toEqual(podsBefore);
    await expect
      .poll(async () => (await ns.events(resource)).join())
      .toContain('Warning RolloutHalted');
    expect((await ns.get(resource)).metadata.generation).toBe(1);

    await shop.plan({ deadline: '10m' });
    await controller.current.idle();
    await shop.steer('rollout-retried', (await shop.record()).id);
    await shop.reaches('StageUpdating', 'a=bad b=1 c=1');
    await shop.steer('rollout-aborted', (await shop.record()).id);
    await shop.reaches('RolloutAborted', 'a=1 b=1 c=1');
    await ns.delete(overrider);
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
  });

  it('stages what a pool’s labels and a restart change, and changes nothing without its plan', async () => {
    const containerImages = [{ name: 'web', targetImage: 'web:next' }];
    const tweak = {
      nodepoolSelector: { matchLabels: { ring: 'next' } },
      tweaks: { containerImages },
    };
    const { ns, resource, ...shop } = await fleet((labels) => setOf(labels, undefined, [tweak]));
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
    await shop.plan({}, { soak: '1h' });
    for (const short of 'ab')
      await ns.patch(shop.poolOf(short), { metadata: { labels: { ring: 'next' } } });
    await shop.reaches('StageSoaking', 'a=next b=1 c=1');
    for (const short of 'ba')
      await ns.patch(shop.poolOf(short), { metadata: { labels: { ring: null } } });
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');

    await shop.steer('restarted-at', '2026-01-31T09:30:00Z');
    await shop.reaches('StageSoaking', 'a=1 b=1 c=1');
    const restarted = Object.values(await ns.byPool()).map(
      ({ spec }) => spec.template.metadata.annotations,
    );
    expect(restarted).toEqual([
      { 'yurt-toolkit/restarted-at': '2026-01-31T09:30:00Z' },
      undefined,
      undefined,
    ]);

    await shop.plan({}, { soak: '1 day' });
    await expect.poll(shop.reason).toBe('NoRolloutPlan');
    await shop.release('2');
    await shop.reaches('NoRolloutPlan', 'a=1 b=1 c=1');
    expect((await ns.condition(resource, 'Stalled')).message).toContain(
      'spec.stages[0].soak: "1 day" is not a duration.',
    );
  });

  it('stages the edit that brings the plan, and halts when its canary is refused', async () => {
    const { ns, resource, ...shop } = await fleet(setOf);
    await shop.steer('rollout-plan', null);
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
    await expect.poll(shop.record).toBeUndefined();
    const refused = template({ image: 'web:2', ports: [{ containerPort: 0 }] });
    const joining = {
      op: 'add',
      path: '/metadata/annotations',
      value: resource.metadata['annotations'],
    };
    await ns.patch(resource, [joining, ...newTemplate(resource, refused)]);
    await shop.reaches('RolloutHalted', 'a=1 b=1 c=1');
    expect((await ns.condition(resource, 'RolledOut')).message).toMatch(
      /stage "canary".*containerPort/,
    );
  });

  it('takes no proof from a canary that a hand edit made ready', async () => {
    const { ns, ...shop } = await fleet(setOf);
    await shop.reaches('AllPoolsReady', 'a=1 b=1 c=1');
    await shop.release('bad');
    await shop.reaches('StageUpdating', 'a=bad b=1 c=1');
    await controller.current.stop();
    const hotfix = await ns.patch(await shop.workload('a'), [
      { op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'web:hotfix' },
    ]);
    const ready = { replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
    await expect
      .poll(async () => (await ns.get(hotfix)).status)
      .toMatchObject({ ...ready, observedGeneration: hotfix.metadata.generation });
    await controller.restart();
    await controller.current.idle();
    await shop.reaches('StageUpdating', 'a=bad b=1 c=1');
  });

  it('frees a StatefulSet whose pod is stuck on the revision that was undone', async () => {
    const ledger = (tag: string) => ({
      statefulSetTemplate: statefulTemplate({ image: `db:${tag}` }, { replicas: 2 }),
    });
    const { ns, resource, ...shop } = await fleet((labels) => setOf(labels, ledger('1')));
    await expect.poll(shop.reason).toBe('AllPoolsReady');
    const uids = async () => (await ns.list(pods)).map(({ metadata }) => metadata.uid);
    const before = await uids();
    await ns.patch(resource, { spec: { workload: { workloadTemplate: ledger('bad') } } });
    await expect.poll(async () => (await ns.list(pods)).map(imageOf)).toContain('db:bad');
    await ns.edit(resource, { spec: { workload: { workloadTemplate: ledger('1') } } });
    await expect.poll(shop.reason).toBe('AllPoolsReady');
    expect((await ns.list(pods)).map(imageOf)).toEqual(Array(6).fill('db:1'));
    expect((await uids()).filter((uid) => !before.includes(uid))).toHaveLength(1);
    expect(await ns.list(statefulSets)).toHaveLength(3);
  });
});
