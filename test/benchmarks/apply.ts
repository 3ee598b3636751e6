// `kubectl yurt apply` beside `kubectl apply --server-side`, on a real API server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { appSet, pool } from '../cluster/objects.js';
import { TestCluster } from '../harness/cluster.js';
import { type Outcome, run } from '../harness/process.js';
import { median, type Options, type Row, secondsFor } from './rows.js';

const resources = 500;
const plugin = join(import.meta.dirname, '../../dist/kubectl-yurt.cjs');
const pools = ['a', 'b', 'c'];
const tweaks = [{ pools: ['a'], tweaks: { replicas: 2 } }];
const container = {
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [{ name: 'MODE', value: 'edge' }],
  resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
};
const works = [`Creating ${resources} YurtAppSets`, 'Applying them again'];

export async function measureApply(options: Options): Promise<Row[]> {
  const cluster = await TestCluster.start();
  try {
    return await measureOn(cluster, options);
  } finally {
    await cluster.stop();
  }
}

async function measureOn(cluster: TestCluster, { rounds, scratch }: Options): Promise<Row[]> {
  const write = (name: string, objects: object[]): string => {
    const file = join(scratch, name);
    writeFileSync(file, objects.map((object) => toYaml(object)).join('---\n'));
    return file;
  };
  const tools = {
    yurt: (args: string[]) =>
      run(process.execPath, [plugin, 'apply', '--kubeconfig', cluster.kubeconfig, ...args]),
    kubectl: (args: string[]) => cluster.kubectl(['apply', '--server-side', ...args]),
  };
  const sets = Array.from({ length: resources }, (_, index) =>
    appSet(`app-${index}`, { pools }, tweaks, container),
  );
  const file = write('sets.yaml', sets);
  const base = write('base.yaml', [...buildCrds(), ...pools.map((name) => pool(name))]);
  await succeed(tools.yurt(['-f', base]));

  const times: Record<string, number[]> = {};
  // Round 0 warms the server and fills kubectl's cache of discovery and schemas.
  for (let round = 0; round <= rounds; round++) {
    for (const [tool, apply] of Object.entries(tools)) {
      const namespace = `${tool}-${round}`;
      await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
      for (const work of works) {
        const seconds = await secondsFor(() => succeed(apply(['-n', namespace, '-f', file])));
        if (round > 0) (times[`${tool} ${work}`] ??= []).push(seconds);
      }
    }
  }
  return works.map((work) => ({
    work,
    unit: 's',
    ours: median(times[`yurt ${work}`]),
    against: { name: 'kubectl', figure: median(times[`kubectl ${work}`]) },
    bar: 1,
  }));
}

async function succeed(command: Promise<Outcome>): Promise<void> {
  const { status, stderr } = await command;
  if (status !== 0) throw new Error(stderr);
}
