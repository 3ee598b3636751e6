// Shops whose nodes, scheduler and kubelet a test stands in for, under any controller.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestCluster } from '../harness/cluster.js';
import type { Loose } from '../oracle/seeds.js';
import { addNode } from '../playground/kubelet.js';

const podsPath = '/api/v1/namespaces/default/pods';

/** Each has one node of its own name. It starts any pod, unless the image's tag is `bad`. */
export class Shops {
  readonly offline = new Set<string>();
  /** The requests for logs, and the answers that are being followed. */
  readonly asked: URL[] = [];
  readonly followed: ServerResponse[] = [];
  private isOpen = true;
  private loop: Promise<void> | undefined;
  private readonly kubelet;

  constructor(private readonly cluster: TestCluster) {
    const [cert, key] = ['crt', 'key'].map((end) =>
      readFileSync(cluster.caFile.replace(/crt$/, end)),
    );
    this.kubelet = createServer({ cert, key }, (request, response) => {
      const url = new URL(request.url!, 'https://127.0.0.1');
      this.asked.push(url);
      response.write(`log of ${url.pathname.split('/').at(-1)}\n`);
      if (url.searchParams.has('follow')) this.followed.push(response);
      else response.end('last line');
    });
  }

  async open(names: readonly string[]): Promise<void> {
    await once(this.kubelet.listen(0, '127.0.0.1'), 'listening');
    const status = {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port: (this.kubelet.address() as AddressInfo).port } },
    };
    for (const name of names) {
      await addNode(this.cluster, name, name);
      await this.cluster.request('PATCH', `/api/v1/nodes/${name}/status`, { status });
    }
    this.loop = this.runPods();
  }

  async cutOff(name: string): Promise<void> {
    this.offline.add(name);
    const status = { conditions: [{ type: 'Ready', status: 'Unknown' }] };
    await this.cluster.request('PATCH', `/api/v1/nodes/${name}/status`, { status });
  }

  /** Sets fields in the status of a pod's first container. */
  async report(pod: string, fields: object): Promise<void> {
    const patch = Object.entries(fields).map(([field, value]) => {
      return { op: 'add', path: `/status/containerStatuses/0/${field}`, value };
    });
    const path = `${podsPath}/${pod}/status`;
    const answer = await this.cluster.request('PATCH', path, patch, 'application/json-patch+json');
    if (answer.status !== 200) throw new Error(answer.body.message);
  }

  stopServingLogs(): void {
    this.kubelet.close().closeAllConnections();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    this.stopServingLogs();
    await this.loop;
  }

  private async runPods(): Promise<void> {
    while (this.isOpen) {
      const pods: Loose[] = (await this.cluster.request('GET', podsPath)).body.items;
      for (const pod of pods) await this.tend(pod);
      await sleep(200 + 5 * pods.length);
    }
  }

  private async tend({ metadata, spec }: Loose): Promise<void> {
    const shop = metadata.labels['apps.openyurt.io/pool-name'];
    const path = `${podsPath}/${metadata.name}`;
    if (this.offline.has(shop)) return;
    if (metadata.deletionTimestamp) {
      await this.cluster.request('DELETE', path, { gracePeriodSeconds: 0 });
    } else if (!spec.nodeName) {
      const binding = { metadata: { name: metadata.name }, target: { name: shop } };
      await this.cluster.request('POST', `${path}/binding`, binding);
      await this.cluster.request('PATCH', `${path}/status`, { status: statusOf(spec.containers) });
    }
  }
}

function statusOf(containers: readonly Loose[]): object {
  const ready = !containers.some(({ image }) => image.endsWith(':bad'));
  const waiting = { reason: 'ImagePullBackOff', message: 'Back-off pulling image' };
  const state = ready ? { running: {} } : { waiting };
  return {
    phase: ready ? 'Running' : 'Pending',
    conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
    containerStatuses: containers.map(({ name, image }) => ({ name, image, ready, state })),
  };
}
