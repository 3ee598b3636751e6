// Times `kubectl yurt apply` beside `kubectl apply --server-side`, on a real API server.
// Build first, then run: npx tsx test/benchmarks/apply.ts [resources] [rounds]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '@yurt-toolkit/core/read';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { appSet, pool } from '../cluster/objects.js';
import { TestCluster } from '../harness/cluster.js';
import { type Outcome, run } from '../harness/process.js';

const [resources = 500, rounds = 5] = process.argv.slice(2).map(Number);
const plugin = join(import.meta.dirname, '../../dist/kubectl-yurt.cjs');
const pools = ['a', 'b', 'c'];
const container = {
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [{ name: 'MODE', value: 'edge' }],
  resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
};

async function secondsFor(command: () => Promise<Outcome>): Promise<number> {
  const start = performance.now();
  const { status, stderr } = await command();
  if (status !== 0) throw new Error(stderr);
  return (performance.now() - start) / 1000;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

const cluster = await TestCluster.start();
try {
  const write = (name: string, objects: object[]): string => {
    const file = join(cluster.folder, name);
    writeFileSync(file, objects.map((object) => toYaml(object)).join('---\n'));
    return file;
  };
  const tools = {
    yurt: (args: string[]) =>
      run(process.execPath, [plugin, 'apply', '--kubeconfig', cluster.kubeconfig, ...args]),
    kubectl: (args: string[]) => cluster.kubectl(['apply', '--server-side', ...args]),
  };
  const tweaks = [{ pools: ['a'], tweaks: { replicas: 2 } }];
  const sets = Array.from({ length: resources }, (_, index) =>
    appSet(`app-${index}`, { pools }, tweaks, container),
  );
  const file = write('sets.yaml', sets);
  await secondsFor(() =>
    tools.yurt(['-f', write('base.yaml', [...buildCrds(), ...pools.map((name) => pool(name))])]),
  );

  const times: Record<string, number[]> = {};
  // Round 0 warms the server and fills kubectl's cache of discovery and schemas.
  for (let round = 0; round <= rounds; round++) {
    for (const [tool, apply] of Object.entries(tools)) {
      const namespace = `${tool}-${round}`;
      await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
      for (const work of ['create', 'repeat']) {
        const seconds = await secondsFor(() => apply(['-n', namespace, '-f', file]));
        (times[`${tool} ${work}`] ??= []).push(seconds);
      }
    }
  }

  console.log(`${resources} YurtAppSets, median wall time of ${rounds} rounds:`);
  for (const work of ['create', 'repeat']) {
    const [ours, theirs] = [
      median(times[`yurt ${work}`]!.slice(1)),
      median(times[`kubectl ${work}`]!.slice(1)),
    ];
    const ratio = (ours / theirs).toFixed(2);
    console.log(
      `${work}: kubectl yurt ${ours.toFixed(2)} s, kubectl ${theirs.toFixed(2)} s, ratio ${ratio} (bar: 1)`,
    );
  }
} finally {
  await cluster.stop();
}
