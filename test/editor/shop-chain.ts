// A chain of shops for the editor's views: its repository, and the way to its cluster.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { TestCluster } from '../harness/cluster.js';

/** The first three are porto, oslo and lyon. */
export function shopNames(amount: number): string[] {
  const numbered = Array.from({ length: amount }, (_, index) => `shop-${index + 1}`);
  return ['porto', 'oslo', 'lyon', ...numbered.slice(3)].slice(0, amount);
}

/** Every fourth is in the north, and every tenth is large. */
export function shopPools(amount: number): string {
  const pools = shopNames(amount).map(
    (name, index) => `apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: ${name}
  labels:
    site: shop
    region: ${index % 4 === 1 ? 'north' : 'south'}
    size: ${index % 10 === 2 ? 'large' : 'small'}
spec:
  type: Edge
`,
  );
  return pools.join('---\n');
}

export function commitWithPools(folder: string, amount: number): void {
  writeFileSync(join(folder, 'pools.yaml'), shopPools(amount));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Add the shops']]) {
    execFileSync('git', ['-C', folder, ...author, ...args], { stdio: 'ignore' });
  }
}

/**
 * Passes connections on to a test's API server, and counts them. Its address is not 127.0.0.1, to
 * which alone VS Code lets an extension connect in its own way.
 */
export class Gate {
  opened = 0;
  readonly open = new Set<Socket>();
  private readonly server = createServer((socket) => {
    this.opened++;
    this.open.add(socket);
    const onward = connect(Number(new URL(this.cluster.url).port), '127.0.0.1');
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward]) end.on('error', () => undefined);
    onward.on('close', () => socket.destroy());
    socket.on('close', () => {
      onward.destroy();
      this.open.delete(socket);
    });
  });

  constructor(private readonly cluster: TestCluster) {}

  async start(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.2'), 'listening');
  }

  /** A kubeconfig whose current context has this name, and leads through the gate. */
  writeKubeconfig(file: string, context: string, user: object = {}): void {
    const config = JSON.parse(readFileSync(this.cluster.kubeconfig, 'utf8'));
    const server = `https://127.0.0.2:${(this.server.address() as AddressInfo).port}`;
    Object.assign(config.clusters[0].cluster, { server, 'tls-server-name': 'kubernetes' });
    Object.assign(config.users[0].user, user);
    config['current-context'] = config.contexts[0].name = context;
    writeFileSync(file, JSON.stringify(config));
  }

  stop(): void {
    this.server.close();
    for (const socket of this.open) socket.destroy();
  }
}
