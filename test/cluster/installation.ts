import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer, request as forward } from 'node:https';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { convertObject } from '@yurt-toolkit/core/kinds';
import { definitionsOf, type Kind, type Release } from '@yurt-toolkit/schemas';
import { beforeEach, expect } from 'vitest';
import { kubeconfigFor } from '../../packages/cluster/src/testing/faulty-server.js';
import { namesOf, scopeOf, versionOf } from '../../schemas/src/crds/crd.js';
import { untilCrdsServed } from '../harness/crds.js';
import { folderWith, pluginFile, yurt } from '../harness/plugin.js';
import { certificateOf, listen } from '../harness/servers.js';
import { deployment, inNamespace } from './objects.js';
import { argumentsFor, Session, yamlOf } from './session.js';

export const crds = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
export const deployments = '/apis/apps/v1/namespaces/default/deployments';
export const adminCrd = `${crds}/platformadmins.iot.openyurt.io`;
export const setCrd = `${crds}/yurtappsets.apps.openyurt.io`;
export const poolCrd = `${crds}/nodepools.apps.openyurt.io`;

/** A CRD with the versions that a release serves. */
export function crdOf(kind: Kind, release: Release, clientConfig?: object) {
  const served = definitionsOf(kind).filter((each) => each.served.includes(release));
  const first = served[0]!;
  const webhook = { conversionReviewVersions: ['v1'], clientConfig };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${first.plural}.${first.group}` },
    spec: {
      group: first.group,
      scope: scopeOf(first),
      names: namesOf(first, release),
      conversion: clientConfig && { strategy: 'Webhook', webhook },
      versions: served.map((each) =>
        versionOf(each, release, { served: true, storage: each.stored.includes(release) }),
      ),
    },
  };
}

export function alphaAdmin(name: string, poolName = name) {
  const spec = { version: 'minnesota', platform: 'edgex', poolName };
  return {
    apiVersion: 'iot.openyurt.io/v1alpha2',
    kind: 'PlatformAdmin',
    metadata: { name },
    spec,
  };
}

export function ownedBy({ apiVersion, kind, metadata: { name, uid } }: Record<string, never>) {
  const child = deployment(`${name}-child`);
  const ownerReferences = [{ apiVersion, kind, name, uid, controller: true }];
  return { ...child, metadata: { ...child.metadata, ownerReferences } };
}

export function manager(tag: string, controllers = '*') {
  const container = {
    image: `openyurt/yurt-manager:${tag}`,
    args: [`--controllers=${controllers}`],
  };
  return inNamespace('kube-system', deployment('yurt-manager', container));
}

export function lease(name: string, secondsAgo: number) {
  const renewTime = new Date(Date.now() - secondsAgo * 1000).toISOString().replace('Z', '000Z');
  return {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { name, namespace: 'kube-system' },
    spec: { holderIdentity: 'pod-1', leaseDurationSeconds: 600, renewTime },
  };
}

export function admission(name: string, clientConfig: object, labels = {}) {
  const apiGroups = ['apps.openyurt.io', 'iot.openyurt.io'];
  const rule = { apiGroups, apiVersions: ['*'], resources: ['*'], operations: ['UPDATE'] };
  const webhook = { clientConfig, rules: [rule], sideEffects: 'None' };
  return {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name, labels },
    webhooks: [{ name: 'check.example.com', admissionReviewVersions: ['v1'], ...webhook }],
  };
}

interface Typed {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

export function pathOf({ apiVersion, kind, metadata }: Typed, version?: string): string {
  const isGlobal = /^(Node|NodePool|Gateway|CustomResourceDefinition|.*Configuration)$/.test(kind);
  const scope = isGlobal ? '' : `/namespaces/${metadata.namespace ?? 'default'}`;
  const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const plural = kind.toLowerCase().replace(/s?$/, 's');
  return `${version ? root.replace(/\w+$/, version) : root}${scope}/${plural}/${metadata.name}`;
}

/** A request of the plugin's that changes the cluster. */
interface Write {
  number: number;
  path: string;
  body: string;
}

/** A cluster that is emptied before each test, and a new folder for the plugin to run in. */
export class Installation extends Session {
  folder = '';

  constructor() {
    super();
    beforeEach(() => this.reset());
  }

  async reset(): Promise<void> {
    this.folder = folderWith();
    await this.cluster.reset();
  }

  override yurt(command: string, ...objects: (object | string)[]) {
    const args = argumentsFor(command, objects);
    const env = { KUBECONFIG: this.cluster.kubeconfig };
    return yurt(args, { input: yamlOf(objects), env, cwd: this.folder });
  }

  async doctor(flags = '') {
    const { stdout, stderr, status } = await this.yurt(`doctor -o json ${flags}`.trim());
    expect(status, stderr).toBeLessThan(2);
    const report = JSON.parse(stdout);
    expect(status).toBe(report.problems.length + report.unchecked.length > 0 ? 1 : 0);
    return report;
  }

  async problemIds(flags = ''): Promise<string[]> {
    return (await this.doctor(flags)).problems.map(({ id }: { id: string }) => id);
  }

  /** Gives the last object as it was stored. */
  async create(...objects: Typed[]) {
    let stored;
    for (const [index, object] of objects.entries()) {
      const collection = pathOf(object).replace(/\/[^/]*$/, '');
      stored = (await this.cluster.request('POST', collection, object)).body;
      expect(stored, JSON.stringify(stored)).toMatchObject({ kind: object.kind });
      const isLastCrd = collection === crds && objects[index + 1]?.kind !== object.kind;
      if (isLastCrd) await untilCrdsServed(this.cluster);
    }
    return stored!;
  }

  async read(path: string) {
    const { status, body } = await this.cluster.request('GET', path);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }

  async patch(path: string, patch: object) {
    const { status, body } = await this.cluster.request('PATCH', path, patch);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }

  /** The names of the files in the plugin's folder. */
  backups(): string[] {
    return readdirSync(this.folder).sort();
  }

  /** Serves our conversion with the API server's own certificate, while `state.answers`. */
  async serveConversion(convert = convertObject) {
    const tls = certificateOf(this.cluster);
    const state = { answers: true };
    const server = createTlsServer(tls, async (request, response) => {
      const review = (await json(request)) as Record<string, never>;
      if (!state.answers) return void response.writeHead(500).end();
      const { uid, objects, desiredAPIVersion } = review.request!;
      const convertedObjects = [...objects].map((each) => convert(each, desiredAPIVersion));
      const answer = { uid, convertedObjects, result: { status: 'Success' } };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ ...review, request: undefined, response: answer }));
    });
    const url = `https://127.0.0.1:${await listen(server)}/convert`;
    return { address: { url, caBundle: tls.cert.toString('base64') }, state };
  }

  /** Runs the plugin through a relay that asks before each write. "kill" ends the plugin there. */
  async intercept(
    command: string,
    objects: object[],
    beforeWrite: (write: Write) => unknown,
  ): Promise<{ status: number | null; writes: number }> {
    let writes = 0;
    const relay = createServer(async (request, response) => {
      const body = await buffer(request);
      const { method, url: path = '' } = request;
      if (method !== 'GET' && !path.includes('dryRun')) {
        const verdict = await beforeWrite({ number: ++writes, path, body: body.toString() });
        if (verdict === 'kill') return void child.kill('SIGKILL');
      }
      const headers = { ...request.headers, authorization: `Bearer ${this.cluster.token}` };
      const options = { method, headers, ca: readFileSync(this.cluster.caFile) };
      const sent = forward(this.cluster.url + path, options, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      sent.on('error', () => response.destroy()).end(body);
    });
    const kubeconfig = join(folderWith(), 'config');
    const server = `http://127.0.0.1:${await listen(relay)}`;
    writeFileSync(kubeconfig, JSON.stringify(kubeconfigFor(server)));
    const args = [pluginFile, ...argumentsFor(command, objects), '--kubeconfig', kubeconfig];
    const child = spawn(process.execPath, args, {
      cwd: this.folder,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.stdin.end(yamlOf(objects));
    const [status] = await once(child, 'close');
    return { status, writes };
  }
}
