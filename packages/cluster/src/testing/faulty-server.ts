import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type ClientOptions, connect } from '../index.js';

export type Step = (response: ServerResponse) => void;

export function answer(code: number, body: unknown, headers = {}): Step {
  return (response) => response.writeHead(code, headers).end(JSON.stringify(body));
}

export const hangUp: Step = (response) => response.destroy();
export const staySilent: Step = () => undefined;

export function writeKubeconfig(content: string | object): string {
  const folder = mkdtempSync(join(tmpdir(), 'yurt-kubeconfig-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'config');
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

export function kubeconfigFor(server: string, name = 'test', namespace?: string): object {
  return {
    'current-context': name,
    clusters: [{ name, cluster: { server } }],
    contexts: [{ name, context: { cluster: name, namespace } }],
  };
}

/** Plays faults that a real server cannot be made to commit on cue, one step for each request. */
export async function faultyServer(steps: Step[], options: ClientOptions = {}) {
  const requests: URL[] = [];
  const server = createServer((request, response) => {
    const step = steps[requests.length] ?? staySilent;
    requests.push(new URL(request.url!, 'http://127.0.0.1'));
    request.resume().on('end', () => step(response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = await connect({ kubeconfig: writeKubeconfig(kubeconfigFor(url)), ...options });
  onTestFinished(() => {
    client.close();
    server.close();
  });
  const connections = () => new Promise((done) => server.getConnections((_, open) => done(open)));
  return { client, requests, connections };
}
