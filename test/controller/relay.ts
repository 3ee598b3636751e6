import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as forward } from 'node:https';
import { buffer } from 'node:stream/consumers';
import {
  kubeconfigFor,
  writeKubeconfig,
} from '../../packages/cluster/src/testing/faulty-server.js';
import type { TestCluster } from '../harness/cluster.js';
import { listen } from '../harness/servers.js';

interface Exchange {
  url: string;
  body: Buffer;
  answer: IncomingMessage;
  response: ServerResponse;
}

/** A kubeconfig that leads through a relay. `intercept` says whether it has dealt with an answer. */
async function relayTo(cluster: TestCluster, intercept: (exchange: Exchange) => boolean) {
  const ca = readFileSync(cluster.caFile);
  const relay = createServer(async (request, response) => {
    const { method, url = '' } = request;
    const body = await buffer(request);
    const headers = { ...request.headers, authorization: `Bearer ${cluster.token}` };
    const sent = forward(cluster.url + url, { method, headers, ca }, (answer) => {
      if (intercept({ url, body, answer, response })) return;
      response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    response.on('close', () => sent.destroy());
    sent.on('error', () => response.destroy()).end(body);
  });
  return writeKubeconfig(kubeconfigFor(`http://127.0.0.1:${await listen(relay)}`));
}

/**
 * A way to the cluster that hangs up whenever a workload or a revision has just been created.
 * `lost` gets the kind of each.
 */
export async function loseAnswersToCreates(cluster: TestCluster) {
  const lost: string[] = [];
  const kubeconfig = await relayTo(cluster, ({ url, body, answer, response }) => {
    if (answer.statusCode !== 201 || !url.startsWith('/apis/apps/v1/')) return false;
    lost.push(JSON.parse(body.toString()).kind);
    response.destroy();
    return true;
  });
  return { kubeconfig, lost };
}

/** A way to the cluster on which it claims an older version, and so has fields that are new to us. */
export function understateVersion(cluster: TestCluster, minor: number): Promise<string> {
  return relayTo(cluster, ({ url, response }) => {
    if (!url.startsWith('/version')) return false;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ major: '1', minor: `${minor}`, gitVersion: `v1.${minor}.0` }));
    return true;
  });
}
