// `kubectl yurt rollout` against our controller, with Kubernetes' own controllers making the pods.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { useController } from '../controller/use-controller.js';
import { projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { addNode, startPendingPods } from '../playground/kubelet.js';
import { Session, succeeded } from './session.js';

const example = (name: string) =>
  readFileSync(join(projectRoot, 'examples/rollouts', `${name}.yaml`), 'utf8');
// A soak or a deadline ends only when a test shortens it.
const plan = (soak = '1h', deadline = '1h') =>
  example('plan').replace('10s', soak).replace('20s', deadline);
const kiosk = (tag: string) => example('kiosk').replace('kiosk:1.0', `kiosk:${tag}`);

const ledger = (tag: string, replicas = 1) => `
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata: {name: ledger, labels: {kustomize.toolkit.fluxcd.io/name: shops}}
spec:
  selector: {matchLabels: {app: ledger}}
  topology:
    pools:
      - name: porto
        replicas: ${replicas}
        nodeSelectorTerm:
          matchExpressions: [{key: apps.openyurt.io/nodepool, operator: In, values: [porto]}]
  workloadTemplate:
    statefulSetTemplate:
      spec:
        serviceName: ledger
        template:
          metadata: {labels: {app: ledger}}
          spec: {containers: [{name: db, image: "db:${tag}"}]}
`;

const cache = (replicas: number) => `
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: cache}
spec:
  pools: [oslo]
  workload:
    workloadTemplate:
      statefulSetTemplate:
        spec:
          replicas: ${replicas}
          serviceName: cache
          persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
          selector: {matchLabels: {app: cache}}
          template:
            metadata: {labels: {app: cache}}
            spec: {containers: [{name: cache, image: "cache:1"}]}
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`;

// Each test goes on from where the one before it stopped.
describe('rollout', () => {
  const session = new Session(() => [], { controllerManager: true });
  const { cluster } = session;
  let isRunning = true;
  let kubelet: Promise<void>;

  beforeAll(async () => {
    await must('install');
    await must('apply', example('pools'));
    for (const pool of ['porto', 'oslo', 'bergen', 'tromso', 'madrid', 'milan']) {
      await addNode(cluster, pool, pool, pool !== 'tromso');
    }
    kubelet = (async () => {
      for (; isRunning; await sleep(200)) await startPendingPods(cluster);
    })();
  });
  useController(cluster);
  afterAll(async () => {
    isRunning = false;
    await kubelet;
  });

  async function must(command: string, ...objects: string[]) {
    return succeeded(await session.yurt(command, ...objects));
  }
  const json = async (command: string) =>
    JSON.parse((await session.yurt(`${command} -o json`)).stdout);
  const report = () => json('rollout status yas/kiosk --watch=false');
  const untilReason = (reason: string) =>
    expect
      .poll(async () => {
        const sets = await items('/apis/apps.openyurt.io/v1beta1/*/yurtappsets');
        const { metadata, status } = sets.find((set) => set.metadata.name === 'kiosk');
        const condition = status.conditions.find(({ type }) => type === 'RolledOut');
        return status.observedGeneration === metadata.generation && condition.reason;
      })
      .toBe(reason);
  const items = async (path: string) =>
    (await cluster.request('GET', path.replace('*', 'namespaces/default'))).body.items;
  const poolsWhere = async (isMeant: (template) => unknown) =>
    (await items('/apis/apps/v1/*/deployments'))
      .filter(({ spec }) => isMeant(spec.template))
      .map(({ metadata }) => metadata.labels['apps.openyurt.io/pool-name'])
      .sort();
  const poolsWith = (tag: string) =>
    poolsWhere(({ spec }) => spec.containers[0].image.endsWith(tag));

  test('apply refuses a set whose plan is missing, and takes both together', async () => {
    const refused = await session.yurt('apply', kiosk('1.0'));
    expect(refused).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('missing-rollout-plan'),
    });
    const { stderr } = await must('apply --wait', kiosk('1.0'), plan());
    expect(stderr).toContain('1 pool is offline, and will follow when back: "tromso"');
    expect(await json('rollout plan yurtappset kiosk')).toMatchObject({
      leastSeconds: 3600,
      stages: [
        { pools: ['porto'] },
        { pools: ['bergen', 'oslo', 'tromso'], maxConcurrent: 1 },
        { needsApproval: true },
      ],
    });
  });

  test('a change goes stage by stage, and obeys pause, resume and approve', async () => {
    const diff = await session.yurt('diff', kiosk('1.1'));
    expect(diff.stdout).toContain('2. north: 3 pools, 1 at a time (bergen, oslo and tromso)');
    expect((await must('rollout pause yas/kiosk --dry-run')).stdout).toMatch(
      /kiosk paused \(dry run\)/,
    );
    expect(await json('rollout pause yas/kiosk')).toMatchObject({ outcome: 'paused' });
    await must('apply', kiosk('1.1'));
    await untilReason('RolloutPaused');
    expect(await report()).toMatchObject({
      phase: 'paused',
      counts: { waiting: 5 },
      stages: [{ state: 'paused' }, { state: 'pending' }, { state: 'pending' }],
    });
    expect(await poolsWith('1.1')).toEqual([]);

    await must('rollout resume', kiosk('1.1'));
    await untilReason('StageSoaking');
    expect((await must('status yas/kiosk')).stdout).toMatch(/kiosk {2}progressing/);
    const early = await session.yurt('rollout approve yas/kiosk');
    expect(early).toMatchObject({ status: 1, stderr: expect.stringContaining('soaks until') });
    await must('apply', plan('0s'));
    await untilReason('AwaitingApproval');
    expect(await poolsWith('1.1')).toEqual(['bergen', 'oslo', 'porto']);

    const following = session.yurt('rollout status yas/kiosk -o json');
    await must('rollout approve yas/kiosk');
    expect(JSON.parse(succeeded(await following).stdout)).toMatchObject({
      outcome: 'done',
      counts: { done: 5, offline: 1 },
    });
  });

  test('a bad canary ends apply --wait, and abort and undo take it back', async () => {
    const applying = session.yurt('apply --wait', kiosk('bad'));
    await expect
      .poll(async () => JSON.stringify(await items('/api/v1/*/pods')))
      .toContain('ImagePullBackOff');
    await must('apply', plan('1h', '1s'));
    const { status, stderr } = await applying;
    expect(status).toBe(1);
    expect(stderr).toMatch(/porto: It is not ready after 1s.*ImagePullBackOff/);
    expect((await session.yurt('rollout restart yas/kiosk')).status).toBe(1);

    const { pools } = JSON.parse((await session.yurt('diff -o json', kiosk('1.1'))).stdout);
    const restarting = pools.filter(({ change }) => change === 'restart').map(({ pool }) => pool);
    expect(restarting).toContain('porto');
    expect(restarting).not.toContain('oslo');

    await must('rollout abort yas/kiosk');
    await expect.poll(() => poolsWith('bad')).toEqual([]);
    expect(await session.yurt('rollout status yas/kiosk')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('canary  halted'),
    });
    expect((await must('status yas/kiosk')).stdout).not.toMatch(/should run \S*:bad|Stalled is/);

    // The previous revision is now another attempt, which never completed.
    await must('apply', plan(), kiosk('1.2'));
    await untilReason('StageSoaking');
    const { revisions } = await json('rollout history yas/kiosk');
    expect(revisions.map(({ pools }) => pools.length)).toEqual([1, 4, 0, 1]);
    expect(revisions[3].changes).toMatchObject([{ after: 'registry.example.com/kiosk:1.2' }]);
    expect((await must('rollout undo yas/kiosk')).stdout).toContain('rolled back to revision 2');
    await must('rollout status yas/kiosk');
    expect(await poolsWith('1.1')).toContain('porto');
    expect((await json('rollout history yas/kiosk')).revisions).toHaveLength(4);
  });

  test('restart goes by the plan, and --pool at once', async () => {
    const restartedBy = (key: string) => poolsWhere(({ metadata }) => metadata.annotations?.[key]);
    await must('rollout restart yas/kiosk --pool milan');
    expect(await restartedBy('kubectl.kubernetes.io/restartedAt')).toEqual(['milan']);
    await must('rollout restart yas/kiosk');
    await expect.poll(() => restartedBy('yurt-toolkit/restarted-at')).toEqual(['porto']);
    const unknown = await session.yurt('rollout restart yas/kiosk --pool milam');
    expect(unknown.stderr).toContain('Did you mean "milan"?');
  });

  test('without a plan, undo frees a stuck StatefulSet, and the next apply meets no conflict', async () => {
    await must('apply --wait', ledger('1'));
    const { spec } = await session.get('yas/ledger');
    await must('apply', ledger('bad'));
    const images = async () =>
      (await items('/api/v1/*/pods?labelSelector=app=ledger')).map(
        ({ spec }) => spec.containers[0].image,
      );
    await expect.poll(images).toEqual(['db:bad']);
    expect((await session.yurt('rollout pause yas/ledger')).stderr).toContain('It follows no plan');
    const { stderr } = await must('rollout undo yas/ledger');
    expect(stderr).toContain(`Flux's Kustomization "shops", which will put the change back`);
    expect((await session.get('yas/ledger')).spec).toEqual(spec);
    await must('rollout status yas/ledger');
    expect(await images()).toEqual(['db:1']);
    await must('apply', ledger('2', 2));
  });

  test('an undo that deletes volume claims needs the word for it', async () => {
    const revisions = async () => (await json('rollout history yas/cache')).revisions.length;
    for (const replicas of [1, 2]) {
      await must('apply', cache(replicas));
      await expect.poll(revisions).toBe(replicas);
    }
    const refused = await session.yurt('rollout undo yas/cache');
    expect(refused).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--allow-removal'),
    });
    await must('rollout undo yas/cache --allow-removal');
    const replicas = async () => (await items('/apis/apps/v1/*/statefulsets'))[0].spec.replicas;
    await expect.poll(replicas).toBe(1);
  });

  test('apply --wait follows all sets together, and ends at the first that fails', async () => {
    const own = (text: string, name: string) => text.replace(/\bkiosk\b(?!:)/g, name);
    const hasty = plan('0s', '1s').replace(/^( {2}name: ).*/m, '$1hasty');
    const second = (tag: string) =>
      own(kiosk(tag), 'second').replace(/(rollout-plan: ).*/, '$1hasty');
    await must(
      'apply --wait',
      own(kiosk('1.0'), 'first'),
      second('1.0'),
      plan('0s', '1h'),
      hasty.replace('1s', '1h'),
    );
    // The first soaks for an hour.
    const soaking = own(kiosk('1.1'), 'first');
    const staged = await session.yurt(
      'apply --wait --timeout 100s',
      soaking,
      second('bad'),
      plan(),
      hasty,
    );
    expect(staged.status).toBe(1);
    expect(staged.stderr).toMatch(/default\/second {2}stalled[^]*the rollout has stalled\.\n$/);
    const plain = await session.yurt('apply --wait --timeout 100s', soaking, ledger('bad', 2));
    expect(plain.status).toBe(1);
    expect(plain.stderr).toContain('the rollout is stuck');
    expect(plain.stderr).not.toContain('in time');
    const late = await session.yurt('apply --wait --timeout 3s', soaking);
    expect([late.status, late.stderr]).toEqual([1, expect.stringContaining('Raise --timeout')]);
  });

  test('doctor misses the CRD of plans once a set names one', async () => {
    await session.kubectl('delete crd rolloutplans.rollouts.yurt-toolkit');
    expect((await json('doctor')).problems).toContainEqual(
      expect.objectContaining({
        id: 'crd-missing',
        subject: 'CRD rolloutplans.rollouts.yurt-toolkit',
      }),
    );
    expect(await report()).toMatchObject({ phase: 'no-plan', outcome: 'stalled' });
  });

  test('the shell completes names from the cluster that the flags choose', async () => {
    const completer = join(projectRoot, 'dist', 'kubectl_complete-yurt.cjs');
    const words = ['rollout', 'undo', `--kubeconfig=${cluster.kubeconfig}`, 'yurtappset/k'];
    expect((await run(process.execPath, [completer, ...words])).stdout).toBe(
      'yurtappset/kiosk\n:4\n',
    );
  });
});
