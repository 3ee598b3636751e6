import { describe, expect, it } from 'vitest';
import { createScope, render } from '../kinds/index.js';
import { holdOfComponents, planWorkloads, summarize } from './index.js';

const target = { openyurt: 'embedded', kubernetes: 34 } as const;
const labels = { app: 'web' };
const fleet = (count: number) => Array.from({ length: count }, (_, index) => `p${100 + index}`);
const confirming = (names: string) => ({ 'yurt-toolkit/allow-removal': names });

function rendered(pools: string[], spec = {}) {
  const template = { metadata: { labels }, spec: { containers: [{ name: 'a', image: 'a:1' }] } };
  const statefulSetTemplate = { spec: { selector: { matchLabels: labels }, template, ...spec } };
  const apiVersion = 'apps.openyurt.io/v1beta1';
  const workload = { workloadTemplate: { statefulSetTemplate } };
  const resource = {
    apiVersion,
    kind: 'YurtAppSet',
    metadata: { name: 'web' },
    spec: { pools, workload },
  };
  const entries = pools.map((name) => ({
    resource: { apiVersion, kind: 'NodePool', metadata: { name } },
    target,
  }));
  return {
    resource,
    rendering: render(resource, createScope(entries, { complete: true }), target),
  };
}

const running = (pools: string[], spec = {}) =>
  rendered(pools, spec).rendering.objects.map(({ object }) => summarize(object));

const plan = (from: string[], to: string[], situation = {}) =>
  planWorkloads({ ...rendered(to), workloads: running(from), annotations: {}, ...situation });

const deleted = ({ steps }) =>
  steps.filter(({ action }) => action === 'delete').map(({ pool }) => pool);

describe('planWorkloads', () => {
  it('counts the pools that it was not shown when it judges a removal', () => {
    const { resource, rendering } = rendered(['kept']);
    const part = {
      resource,
      rendering: { ...rendering, objects: [] },
      workloads: running(fleet(3)),
    };
    expect(planWorkloads({ ...part, otherPools: 26 }).hold?.reason).toBe('too-many');
    expect(deleted(planWorkloads({ ...part, otherPools: 27 }))).toEqual(fleet(3));
  });

  it.each([
    [3, 2, undefined],
    [4, 3, 'too-many'],
    [29, 3, 'too-many'],
    [30, 3, undefined],
    [200, 20, undefined],
    [200, 21, 'too-many'],
    [1, 1, 'no-pool'],
  ])('of %i workloads, for a removal of %i, gives the hold %s', (had, going, reason) => {
    const result = plan(fleet(had), fleet(had).slice(going));
    expect(result.hold?.reason).toBe(reason);
    expect(deleted(result)).toEqual(reason ? [] : fleet(going));
  });

  it('counts recent removals, but not those whose pools have returned', () => {
    const [from, to] = [fleet(5), fleet(4)];
    expect(plan(from, to, { recentlyRemoved: ['x', 'y'] }).hold?.pools).toEqual(['p104']);
    expect(plan(from, to, { recentlyRemoved: fleet(2) }).hold).toBeUndefined();
  });

  it('does not let pools that come make up for pools that go', () => {
    const result = plan(fleet(3), ['x', 'y', 'z']);
    expect(result.hold?.reason).toBe('too-many');
    expect(result.steps.filter(({ action }) => action === 'create')).toHaveLength(3);
  });

  it('keeps holding what is left of a held removal', () => {
    expect(plan(fleet(9), fleet(8), { wasHeld: true }).hold?.reason).toBe('held-before');
  });

  it('reads a confirmation as people write it, and holds the pools that it leaves out', () => {
    const annotations = confirming('p100, p101 # not p102\r\n p103\n');
    const result = plan(fleet(4), [], { annotations });
    expect([deleted(result), result.hold?.pools]).toEqual([['p100', 'p101', 'p103'], ['p102']]);
  });

  it('offers a new value once a confirmation is spent', () => {
    const annotations = confirming('p100');
    const workloads = plan([], ['p100'], { annotations }).steps.map((step) =>
      summarize(step.rendered.object),
    );
    const { hold } = plan([], [], { annotations, workloads });
    expect(hold).toMatchObject({ confirmation: 'p100 # 2', isSpent: true });
    const confirmed = plan([], [], { annotations: confirming(hold.confirmation), workloads });
    expect(deleted(confirmed)).toEqual(['p100']);
  });

  it.each([
    [{ whenDeleted: 'Delete' }, [{ metadata: { name: 'data' } }], 'claims'],
    [{ whenDeleted: 'Retain', whenScaled: 'Delete' }, [{ metadata: { name: 'data' } }], undefined],
    [{ whenDeleted: 'Delete' }, [], undefined],
  ])('under %j with the claims %j gives the hold %s', (policy, volumeClaimTemplates, reason) => {
    const spec = { persistentVolumeClaimRetentionPolicy: policy, volumeClaimTemplates };
    const workloads = running(fleet(50), spec);
    expect(plan([], fleet(49), { workloads }).hold?.reason).toBe(reason);
  });
});

describe('the removal of more pools than a message can list', () => {
  const pools = fleet(200);
  const workloads = running(pools);
  const annotations = confirming(plan([], [], { workloads }).hold.confirmation);

  it('is confirmed by one word, or by their names', () => {
    expect(annotations).toEqual(confirming(expect.stringMatching(/^200-pools:\w{16}$/)));
    for (const each of [annotations, confirming(pools.join())]) {
      expect(deleted(plan([], [], { workloads, annotations: each }))).toEqual(pools);
    }
  });

  it('is not confirmed by the word for other pools', () => {
    const others = [...workloads.slice(1), ...running(['other'])];
    expect(deleted(plan([], [], { workloads: others, annotations }))).toEqual([]);
  });

  it('goes on when some have gone, but takes no further pool along', () => {
    const lastConfirmation = plan([], [], { workloads, annotations }).confirmation;
    const left = [...workloads.slice(50), ...running(['other'])];
    const result = plan([], [], { workloads: left, annotations, lastConfirmation });
    expect([deleted(result), result.hold.pools]).toEqual([pools.slice(50), ['other']]);
    expect(deleted(plan([], [], { workloads: left, lastConfirmation }))).toEqual([]);
  });

  it('needs a new word for the same slip again', () => {
    const { steps } = plan([], pools, { annotations });
    const returned = steps.map(({ rendered }) => summarize(rendered.object));
    const again = plan([], [], { workloads: returned, annotations });
    expect([deleted(again), again.hold.isSpent]).toEqual([[], true]);
    const renewed = confirming(again.hold.confirmation);
    expect(deleted(plan([], [], { workloads: returned, annotations: renewed }))).toEqual(pools);
  });
});

describe('a StatefulSet that deletes the claims of pods that go', () => {
  const numbered = (start: number, replicas: number) => ({
    replicas,
    ordinals: { start },
    persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
    volumeClaimTemplates: [{ metadata: { name: 'data' } }],
  });

  it.each([
    [1, 3, false],
    [0, 3, false],
    [1, 1, true],
    [2, 2, true],
    [0, 2, true],
  ])('with the pods 1 and 2, for %i as the first of %i, is held: %s', (start, replicas, isHeld) => {
    const workloads = running(['a'], numbered(1, 2));
    const { steps, hold } = plan([], [], {
      ...rendered(['a'], numbered(start, replicas)),
      workloads,
    });
    expect(hold?.reason).toBe(isHeld ? 'claims' : undefined);
    expect(steps[0].rendered.object.spec).toMatchObject(
      isHeld ? numbered(1, 2) : numbered(start, replicas),
    );
  });
});

describe('holdOfComponents', () => {
  const admin = (annotations = {}) => ({
    apiVersion: 'iot.openyurt.io/v1beta1',
    kind: 'PlatformAdmin',
    metadata: { name: 'edge', annotations },
    spec: { nodepools: fleet(3) },
  });
  const leaving = [
    { name: 'few', pools: fleet(2) },
    { name: 'many', pools: fleet(3) },
  ];

  it('holds one that runs in more than two pools, until its own name confirms it', () => {
    expect(holdOfComponents(admin(), leaving)).toMatchObject({ confirmation: 'many' });
    expect(holdOfComponents(admin(confirming(fleet(3).join())), leaving)).toBeDefined();
    expect(holdOfComponents(admin(confirming('many')), leaving)).toBeUndefined();
  });
});
