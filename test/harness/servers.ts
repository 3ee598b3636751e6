import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { TestCluster } from './cluster.js';

/** Listens on loopback until the running test ends, and gives the port. */
export async function listen(server: Server): Promise<number> {
  // A client could otherwise use an idle connection just as it is closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

/** The API server's own certificate and key, which suit any server on the loopback address. */
export function certificateOf({ caFile }: TestCluster): { cert: Buffer; key: Buffer } {
  return { cert: readFileSync(caFile), key: readFileSync(caFile.replace(/crt$/, 'key')) };
}
