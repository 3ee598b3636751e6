import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Release } from '@yurt-toolkit/schemas';
import type { TestCluster } from '../harness/cluster.js';
import { freePort, isRunning, kill, killAtExit } from '../harness/process.js';
import { certificateOf } from '../harness/servers.js';
import { until } from '../harness/until.js';
import type { Loose } from '../oracle/seeds.js';
import { requireOnlyLoopback } from './isolation.js';

/** The test server takes no client certificates, so YurtHub is anonymous to it. */
export const hubPermissions = [
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: { name: 'hub' },
    rules: [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
      { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['create', 'update'] },
    ],
  },
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'hub' },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'hub' },
    subjects: [{ kind: 'User', name: 'system:anonymous' }],
  },
];

/** The files of a YurtHub that has already joined, which then waits for no certificate. */
function joinedFolder(cluster: TestCluster): string {
  const folder = mkdtempSync(join(cluster.folder, 'hub-'));
  const { cert, key } = certificateOf(cluster);
  mkdirSync(join(folder, 'pki'));
  writeFileSync(join(folder, 'pki', 'ca.crt'), cert);
  for (const name of ['yurthub-current.pem', 'yurthub-server-current.pem']) {
    writeFileSync(join(folder, 'pki', name), Buffer.concat([cert, key]));
  }
  cluster.writeKubeconfig(join(folder, 'yurthub.conf'), {});
  return folder;
}

/** Runs YurtHub for one edge node, and lists a collection through it as that node's kube-proxy. */
export async function listThroughHub(
  cluster: TestCluster,
  binary: string,
  { node, pool, release }: { node: string; pool: string; release: Release },
  collection: string,
): Promise<Loose[]> {
  requireOnlyLoopback();
  const folder = joinedFolder(cluster);
  const port = await freePort();
  const flags = [
    `--server-addr=${cluster.url}`,
    `--node-name=${node}`,
    `--nodepool-name=${pool}`,
    `--root-dir=${folder}`,
    `--disk-cache-path=${join(folder, 'cache')}`,
    `--bootstrap-file=${join(folder, 'yurthub.conf')}`,
    `--proxy-port=${port}`,
    '--enable-dummy-if=false',
    '--enable-iptables=false',
    // It would look for the address of a default route.
    ...(release >= '1.7' ? ['--node-ip=127.0.0.1'] : []),
  ];
  const hub = spawn(binary, flags, { env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
  killAtExit(hub);
  let log = '';
  hub.stderr.on('data', (text) => (log += text));
  const headers = { 'user-agent': 'kube-proxy', accept: 'application/json' };
  let list: Loose;
  try {
    await until('YurtHub answers', async () => {
      if (!isRunning(hub)) throw new Error(`YurtHub has ended:\n${log.slice(-400)}`);
      const url = `http://127.0.0.1:${port}${collection}`;
      const response = await fetch(url, { headers }).catch(() => undefined);
      list = response?.ok ? await response.json() : undefined;
      return list;
    });
    return list.items ?? [];
  } finally {
    await kill(hub);
  }
}
