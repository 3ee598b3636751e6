// `npm run playground`: a throwaway control plane on loopback, with pools, nodes and the controller.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findClusterBinaries } from '../harness/binaries.js';
import { TestCluster } from '../harness/cluster.js';
import { kill, run } from '../harness/process.js';
import { addNode, startPendingPods } from './kubelet.js';

const plugin = join(process.cwd(), 'dist', 'kubectl-yurt.cjs');
const nodesByPool = {
  hamburg: 2,
  lyon: 1,
  central: 1,
  porto: 1,
  oslo: 1,
  bergen: 1,
  tromso: 1,
  madrid: 1,
  milan: 1,
};
const offlinePool = 'tromso';

const interruption = new AbortController();
// npm passes Ctrl-C on, so it arrives twice, and the second must not cut the clean-up short.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());

try {
  await play(interruption.signal);
} catch (error) {
  if (!interruption.signal.aborted) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

async function play(signal: AbortSignal): Promise<void> {
  console.log('Starting a control plane…');
  if (!findClusterBinaries()) {
    throw new Error(
      'The playground needs etcd, kube-apiserver, kube-controller-manager and kubectl. Put them on PATH, or install micromamba so that it can get them.',
    );
  }
  const cluster = await TestCluster.start();
  const log = join(cluster.folder, 'controller.log');
  let controller: ChildProcess | undefined;
  try {
    await furnish(cluster);
    controller = startController(cluster, log);
    let isAnnounced = false;
    while (controller.exitCode === null && controller.signalCode === null) {
      if (!isAnnounced && (await poolsAreCounted(cluster))) {
        console.log(welcome(cluster.kubeconfig, linkPrograms(cluster), log));
        isAnnounced = true;
      }
      await startPendingPods(cluster);
      await sleep(500, undefined, { signal });
    }
    throw new Error(`The controller has stopped:\n${readFileSync(log, 'utf8').slice(-2000)}`);
  } finally {
    await kill(controller);
    await cluster.stop();
    console.log('The playground is removed.');
  }
}

async function furnish(cluster: TestCluster): Promise<void> {
  const env = { KUBECONFIG: cluster.kubeconfig };
  for (const args of [
    ['install'],
    ['apply', 'examples/pools.yaml', 'examples/rollouts/pools.yaml'],
  ]) {
    const { status, stdout, stderr } = await run(process.execPath, [plugin, ...args], { env });
    if (status !== 0) throw new Error(stdout + stderr);
  }
  cluster.startControllerManager();
  for (const [pool, count] of Object.entries(nodesByPool)) {
    for (let n = 1; n <= count; n++)
      await addNode(cluster, `${pool}-${n}`, pool, pool !== offlinePool);
  }
}

function startController(cluster: TestCluster, log: string): ChildProcess {
  const flags = [`--kubeconfig=${cluster.kubeconfig}`, '--health-probe-addr=0', '--metrics-addr=0'];
  return spawn(process.execPath, [plugin, 'run-controller', ...flags], {
    stdio: ['ignore', 'ignore', openSync(log, 'a')],
  });
}

async function poolsAreCounted(cluster: TestCluster): Promise<boolean> {
  const { body } = await cluster.request('GET', '/apis/apps.openyurt.io/v1beta2/nodepools');
  return body.items.every((pool: { status?: { nodes?: string[] } }) => pool.status?.nodes);
}

/** Gives a folder for PATH, so that `kubectl yurt` works with nothing installed. */
function linkPrograms(cluster: TestCluster): string {
  const folder = join(cluster.folder, 'bin');
  mkdirSync(folder);
  symlinkSync(cluster.binaries.kubectl, join(folder, 'kubectl'));
  symlinkSync(plugin, join(folder, 'kubectl-yurt'));
  return folder;
}

function welcome(kubeconfig: string, programs: string, log: string): string {
  return `
The playground is ready. In another terminal, in this folder:

  export KUBECONFIG="${kubeconfig}" PATH="${programs}:$PATH"

Things to try:

  kubectl get nodepools
  kubectl yurt apply -f examples/storefront.yaml --wait
  kubectl yurt apply -f examples/edgex.yaml --wait
  kubectl label nodepool central example.com/site=shop --overwrite
  kubectl yurt status
  kubectl get deployments,pods
  tail "${log}"

A staged rollout, as in docs/rollouts.md:

  kubectl yurt apply -f examples/rollouts --wait
  sed 's/kiosk:1.0/kiosk:bad/' examples/rollouts/kiosk.yaml | kubectl yurt apply -f - --wait
  kubectl yurt rollout undo yurtappset/kiosk

Pods are reported as ready, but no container runs. An image with the tag "bad" fails, and the pool
${offlinePool} is offline. Ctrl-C removes everything.
`;
}
