import { setTimeout as sleep } from 'node:timers/promises';
import { builtIn, connect } from '@yurt-toolkit/cluster';
import { isReady, progressOf } from '@yurt-toolkit/core/live';
import { describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { TestController } from './harness.js';
import { poolLabel, replicaSets, TestNamespace } from './namespace.js';
import { betaSet, newTemplate, nodePool, template } from './resources.js';
import {
  following,
  imageOf,
  plansPath,
  rolloutCrds,
  rolloutPlan,
  runKubelets,
  setOnline,
} from './rollouts.js';

const size = Number(process.env.YURT_TEST_POOLS ?? 10);
const names = Array.from({ length: size }, (_, index) => `shop-${String(index).padStart(4, '0')}`);
const offline = names.filter((_, index) => index % 20 === 5);
const stageOf = (pool: string) => [1, size / 2, size].findIndex((end) => names.indexOf(pool) < end);
const maxConcurrent = Math.ceil(size / 20) + 1;
const patience = { timeout: 120_000 + size * 5000, interval: 200 + size * 5 };

describe.skipIf(lacksCluster())(`a fleet of ${size} pools`, () => {
  const cluster = useCluster({ crds: rolloutCrds, controllerManager: true });

  it(
    'survives a bad canary, an undo and a good change while its controller is killed',
    { timeout: 5 * patience.timeout },
    async () => {
      const ns = await TestNamespace.open(cluster);
      for (const name of names) {
        await ns.create(nodePool(name, { stage: String(stageOf(name)) }));
        await setOnline(cluster, name, true);
      }
      const stages = ['canary', 'north', 'rest'].map((name, index) => ({
        name,
        nodepoolSelector: { matchLabels: { stage: String(index) } },
        maxConcurrent,
        soak: '1s',
      }));
      await cluster.request('POST', plansPath, rolloutPlan('shops', { stages, deadline: '1h' }));
      const setDeadline = (deadline: string) =>
        cluster.request('PATCH', `${plansPath}/shops`, { spec: { deadline } });
      onTestFinished(runKubelets(cluster));

      // One watch sees every write in the server's own order.
      const client = await connect({ kubeconfig: cluster.kubeconfig });
      const fleet = new Map<string, { image: string; isReady: boolean }>();
      const violations: string[] = [];
      let [starts, isWatchingStages] = [0, true];
      const poolsAt = (image: string) => names.filter((name) => fleet.get(name)?.image === image);
      const checkStart = (pool: string, image: string) => {
        starts++;
        const isDone = (name: string) =>
          fleet.get(name)!.image === image && fleet.get(name)!.isReady;
        const earlier = names.filter(
          (name) => stageOf(name) < stageOf(pool) && !offline.includes(name),
        );
        const changing = poolsAt(image).filter(
          (name) => stageOf(name) === stageOf(pool) && !isDone(name),
        );
        if (!earlier.every(isDone)) violations.push(`${pool} got ${image} before its stage`);
        if (changing.length >= maxConcurrent) violations.push(`${pool} was one too many`);
        if (isWatchingStages && offline.includes(pool)) violations.push(`${pool} is offline`);
      };
      const stop = new AbortController();
      const watching = (async () => {
        for await (const event of client.watch(builtIn.deployments, { signal: stop.signal })) {
          if (event.type === 'LISTED' || event.type === 'FAILED') continue;
          const [pool, image] = [event.object.metadata.labels![poolLabel], imageOf(event.object)];
          if (image !== 'web:1' && image !== fleet.get(pool)?.image) checkStart(pool, image);
          fleet.set(pool, { image, isReady: isReady(progressOf(event.object)) });
        }
      })().catch((error) => stop.signal.aborted || violations.push(String(error)));
      onTestFinished(async () => {
        stop.abort();
        await watching;
        client.close();
      });

      const start = () => TestController.start(cluster, ['--leader-elect=false']);
      let controller = await start();
      let [kills, seed] = [0, 18];
      const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
      const crash = async () => {
        await sleep(random() * 400);
        await controller.kill();
        expect(controller.errors).toEqual([]);
        kills++;
        controller = await start();
      };
      const web = (tag: string) => template({ image: `web:${tag}` });
      const set = following(
        'shops',
        betaSet({ nodepoolSelector: {} }, { deploymentTemplate: web('1') }),
      );
      const reaches = (type: string, image: string, pools: string[]) =>
        expect
          .poll(async () => [(await ns.condition(set, type))?.status, poolsAt(image)], patience)
          .toEqual(['True', pools]);
      await ns.create(set);
      await reaches('Ready', 'web:1', names);
      for (const name of offline) await setOnline(cluster, name, false);

      await ns.patch(set, newTemplate(set, web('bad')));
      await crash();
      await reaches('Reconciling', 'web:bad', [names[0]]);
      await setDeadline('1s');
      await reaches('Stalled', 'web:bad', [names[0]]);
      await setDeadline('1h');

      await ns.patch(set, newTemplate(set, web('1')));
      await reaches('Ready', 'web:1', names);

      const online = names.filter((name) => !offline.includes(name));
      await ns.patch(set, newTemplate(set, web('2')));
      for (let next = 2; next < online.length; next += 6 + Math.floor(random() * 20)) {
        await expect
          .poll(() => poolsAt('web:2').length, { ...patience, interval: 20 })
          .toBeGreaterThanOrEqual(next);
        await crash();
      }
      await reaches('Ready', 'web:2', online);
      expect((await ns.condition(set, 'PoolsDeferred')).message).toContain(offline[0]);

      isWatchingStages = false;
      for (const name of offline) await setOnline(cluster, name, true);
      await reaches('Ready', 'web:2', names);
      expect(violations).toEqual([]);
      expect(starts).toBe(size + 1);
      expect(await ns.list(replicaSets)).toHaveLength(2 * size + 1);
      expect(kills).toBeGreaterThan(1 + size / 30);
      expect(controller.errors).toEqual([]);
    },
  );
});
