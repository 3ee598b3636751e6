import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { request as forward } from 'node:https';
import { buffer } from 'node:stream/consumers';
import {
  kubeconfigFor,
  writeKubeconfig,
} from '../../packages/cluster/src/testing/faulty-server.js';
import type { TestCluster } from '../harness/cluster.js';
import { listen } from '../harness/servers.js';

/**
 * A way to the cluster that hangs up whenever a workload or a revision has just been created.
 * `lost` gets the kind of each.
 */
export async function loseAnswersToCreates(cluster: TestCluster) {
  const lost: string[] = [];
  const ca = readFileSync(cluster.caFile);
  const relay = createServer(async (request, response) => {
    const { method, url = '' } = request;
    const body = await buffer(request);
    const headers = { ...request.headers, authorization: `Bearer ${cluster.token}` };
    const sent = forward(cluster.url + url, { method, headers, ca }, (answer) => {
      if (answer.statusCode === 201 && url.startsWith('/apis/apps/v1/')) {
        lost.push(JSON.parse(body.toString()).kind);
        response.destroy();
      } else {
        response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
        answer.pipe(response);
      }
    });
    response.on('close', () => sent.destroy());
    sent.on('error', () => response.destroy()).end(body);
  });
  const server = `http://127.0.0.1:${await listen(relay)}`;
  return { kubeconfig: writeKubeconfig(kubeconfigFor(server)), lost };
}
