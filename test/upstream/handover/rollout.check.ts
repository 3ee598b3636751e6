import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { buildFromEnvironment } from '../chart.js';
import { poolNames, pools, resource, templateOf, yamlOf } from './fleet.js';
import { Installation } from './installation.js';

const setOf = (name: string, workloadTemplate: object, image: string) =>
  resource('apps.openyurt.io/v1beta1 YurtAppSet', name, {
    spec: {
      pools: poolNames,
      workload: {
        workloadTemplate,
        workloadTweaks: [
          { pools: ['porto'], tweaks: { containerImages: [{ name, targetImage: image }] } },
        ],
      },
    },
  });
const shop = (image: string) => setOf('shop', { deploymentTemplate: templateOf('shop') }, image);
const ledger = (image: string) =>
  setOf('ledger', { statefulSetTemplate: templateOf('ledger', { serviceName: 'ledger' }) }, image);

// Each test goes on from where the one before it stopped.
describe('rollout under OpenYurt 1.7', () => {
  let openyurt: Installation;

  const fileOf = (...objects: object[]) => openyurt.write('in.yaml', yamlOf(...objects));
  const apply = (flags: string, ...objects: object[]) =>
    openyurt.must(`kubectl yurt apply ${flags} -f ${fileOf(...objects)}`);
  const rollout = (words: string) => openyurt.must(`kubectl yurt rollout ${words}`);
  const images = async () =>
    (await openyurt.list('pods')).map(({ spec }) => spec.containers[0].image);

  beforeAll(async () => {
    openyurt = await Installation.open(buildFromEnvironment());
    await apply('--wait', ...pools('v1beta2'), shop('shop:2'));
  });
  afterAll(() => openyurt.close());

  test('status fails with a bad image, and undo restores the revision that the manager had', async () => {
    await apply('', shop('shop:bad'));
    const stalled = await openyurt.sh('kubectl yurt rollout status yas/shop --timeout 10s');
    expect(stalled).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('ImagePullBackOff'),
    });
    expect(await rollout('history yas/shop')).toContain('targetImage: shop:2 → shop:bad');
    expect(await rollout('undo yas/shop')).toContain(
      'Every pool of YurtAppSet default/shop restarts',
    );
    expect(await rollout('status yas/shop')).toContain(`rolled out in ${poolNames.length} pools`);
    expect(await images()).not.toContain('shop:bad');
    expect(await openyurt.list('controllerrevisions')).toHaveLength(2);
  });

  test('restart replaces the pods of one pool, or of all', async () => {
    let pods = await openyurt.settledPods();
    await rollout('restart yas/shop --pool porto');
    expect(await openyurt.restartedSince(pods)).toEqual(['shop in porto']);
    pods = await openyurt.settledPods();
    expect(await rollout('restart yas/shop')).toContain(
      'Every pool of YurtAppSet default/shop restarts',
    );
    expect(await openyurt.restartedSince(pods)).toHaveLength(poolNames.length);
  });

  test("undo deletes a StatefulSet's pod that is stuck on the bad revision", async () => {
    await apply('', ledger('ledger:2'));
    await expect.poll(images).toContain('ledger:2');
    await openyurt.settledPods();
    await apply('', ledger('ledger:bad'));
    await expect.poll(images).toContain('ledger:bad');
    expect(await rollout('undo yas/ledger')).toContain('which was stuck on the old revision');
    await openyurt.settledPods();
    expect(await images()).toContain('ledger:2');
    expect(await rollout('status yas/ledger --timeout 20s')).toContain('rolled out in');
  });

  test("the plan's CRD stands beside OpenYurt's, and a set that names a plan is refused", async () => {
    expect(await openyurt.must('kubectl yurt install')).toContain(
      'rolloutplans.rollouts.yurt-toolkit created',
    );
    const set = shop('shop:2');
    const metadata = { ...set.metadata, annotations: { 'yurt-toolkit/rollout-plan': 'shops' } };
    const { status, stderr } = await openyurt.sh(
      `kubectl yurt apply -f ${fileOf({ ...set, metadata })}`,
    );
    expect(stderr).toMatch(/OpenYurt 1\.7, from the image[^]*rollout-plan-ignored/);
    expect(status).toBe(1);
  });
});
