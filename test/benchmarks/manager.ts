// The controller beside OpenYurt's manager: one set over many pools, and then one tweak edited.
import type { ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { installCrds, TestController } from '../controller/harness.js';
import { beta, betaSet, nodePool } from '../controller/resources.js';
import { TestCluster } from '../harness/cluster.js';
import type { Loose } from '../oracle/seeds.js';
import { buildFromEnvironment } from '../upstream/chart.js';
import { UpstreamManager } from '../upstream/manager.js';
import { deploymentTemplate, inParallel, peakMebibytes, poolNames, requestsTo } from './fleet.js';
import { median, type Options, type Row, secondsFor } from './rows.js';

type Start = (cluster: TestCluster) => Promise<ChildProcess>;
type Figures = Record<string, { readonly unit: Row['unit']; readonly figure: number }>;

const ticksPerSecond = 100;
const names = poolNames(1000);

const ours: Start = async (cluster) => {
  await installCrds(cluster, buildCrds());
  return (await TestController.start(cluster, ['--controllers=yurtappset'])).process;
};

function manager(...flags: string[]): Start {
  const options = { controllers: 'yurtappset', flags };
  return async (cluster) =>
    (await UpstreamManager.start(cluster, buildFromEnvironment(), options)).process!;
}

const peers = {
  'the manager': manager(),
  'the manager, unlimited': manager('--rest-config-qps=10000', '--rest-config-burst=10000'),
};

export async function measureBesideManager({ rounds }: Options): Promise<Row[]> {
  if (!process.env.YURT_UPSTREAM_MANAGER) {
    console.log(
      "OpenYurt's manager is absent, so there is no comparison. See docs/contributing.md.",
    );
    return [];
  }
  const own = await measure(ours, rounds);
  const rows: Row[] = [];
  for (const [name, start] of Object.entries(peers)) {
    for (const [work, { unit, figure }] of Object.entries(await measure(start, rounds))) {
      rows.push({ work, unit, ours: own[work].figure, against: { name, figure } });
    }
  }
  return rows;
}

/** Each has an API server of its own, since a server speeds up as it warms. */
async function measure(start: Start, rounds: number): Promise<Figures> {
  const cluster = await TestCluster.start();
  let program: ChildProcess | undefined;
  try {
    program = await start(cluster);
    const { pid } = program;
    const pools = '/apis/apps.openyurt.io/v1beta2/nodepools';
    await inParallel(names, (name) => cluster.request('POST', pools, nodePool(name)));
    const all: Figures[] = [];
    for (let round = 0; round < rounds; round++)
      all.push(await createAndEdit(cluster, pid!, `set-${round}`));
    const medians = Object.entries(all[0]).map(([work, { unit }]) => [
      work,
      { unit, figure: median(all.map((figures) => figures[work].figure)) },
    ]);
    return {
      ...Object.fromEntries(medians),
      'Peak memory': { unit: 'MiB', figure: peakMebibytes(program) },
    };
  } finally {
    program?.kill('SIGKILL');
    await cluster.stop();
  }
}

async function createAndEdit(
  cluster: TestCluster,
  pid: number,
  namespace: string,
): Promise<Figures> {
  const sets = `/apis/${beta}/namespaces/${namespace}/yurtappsets`;
  const setWith = (targetImage: string) =>
    betaSet({ nodepoolSelector: {} }, { deploymentTemplate }, [
      { pools: [names[0]], tweaks: { containerImages: [{ name: 'web', targetImage }] } },
    ]);
  const podTemplates = async (): Promise<string[]> =>
    (
      await cluster.request('GET', `/apis/apps/v1/namespaces/${namespace}/deployments`)
    ).body.items.map(({ spec }: Loose) => JSON.stringify(spec.template));

  const converge = async (
    work: string,
    method: string,
    path: string,
    image: string,
  ): Promise<Figures> => {
    const before = { cpu: cpuSeconds(pid), requests: await requestsTo(cluster) };
    let ownRequests = 1;
    const seconds = await secondsFor(async () => {
      const { metadata } = (await cluster.request(method, path, setWith(image))).body;
      for (; ; await sleep(100)) {
        const { status } = (await cluster.request('GET', `${sets}/web`)).body;
        ownRequests++;
        const isCurrent = status?.observedGeneration === metadata.generation;
        if (isCurrent && status.totalWorkloads === names.length) return;
      }
    });
    const requests = (await requestsTo(cluster)) - before.requests - ownRequests;
    return {
      [`${work}, time`]: { unit: 's', figure: seconds },
      [`${work}, CPU`]: { unit: 's', figure: cpuSeconds(pid) - before.cpu },
      [`${work}, requests`]: { unit: '', figure: requests },
    };
  };

  await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
  const created = await converge('One set over 1,000 pools', 'POST', sets, 'nginx:1.28');
  const running = new Set(await podTemplates());
  const edited = await converge('One tweak edited', 'PATCH', `${sets}/web`, 'nginx:1.29');
  const restarts = (await podTemplates()).filter((template) => !running.has(template)).length;
  return {
    ...created,
    ...edited,
    'One tweak edited, pools that restart': { unit: '', figure: restarts },
  };
}

function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const [user, system] = fields.slice(11, 13).map(Number);
  return (user + system) / ticksPerSecond;
}
