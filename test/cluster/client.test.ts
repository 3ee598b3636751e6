import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect as dial } from 'node:net';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import {
  builtIn,
  type ClientOptions,
  type ClusterClient,
  connect,
  takeOverFields,
  waitUntilServed,
} from '@yurt-toolkit/cluster';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { freePort } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';
import { configMap, widgetCrd, widgets } from './objects.js';

const { configMaps } = builtIn;
const fieldManager = 'test';

describe.skipIf(lacksCluster())('the client', () => {
  const cluster = useCluster();
  let client: ClusterClient;

  beforeAll(async () => {
    client = await connect({ kubeconfig: cluster.kubeconfig });
  });
  afterAll(() => client.close());

  async function clientWith(user: object, server: object = {}, options: ClientOptions = {}) {
    const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
    config.users[0].user = user;
    Object.assign(config.clusters[0].cluster, server);
    const kubeconfig = join(cluster.folder, 'other-kubeconfig');
    writeFileSync(kubeconfig, JSON.stringify(config));
    const other = await connect({ kubeconfig, ...options });
    onTestFinished(() => other.close());
    return other;
  }

  const plugin = (script: string) => ({
    exec: {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: process.execPath,
      args: ['-e', script],
    },
  });

  it('reads, writes and pages', async () => {
    const labels = { paged: 'yes' };
    for (const name of ['a', 'b', 'c']) {
      await client.create(configMaps, { ...configMap(name), metadata: { name, labels } });
    }
    const patched = await client.patch(configMaps, { name: 'a' }, { data: { é: null, k: 'é' } });
    expect(patched.data).toEqual({ k: 'é' });
    expect(await client.delete(configMaps, { name: 'b' })).toBe(true);
    expect(await client.delete(configMaps, { name: 'b' })).toBe(false);
    expect(await client.get(configMaps, { name: 'b' })).toBeUndefined();
    for (const metadataOnly of [false, true]) {
      const options = { labelSelector: 'paged=yes', pageSize: 1, metadataOnly };
      const items = await client.list(configMaps, options);
      expect(items.map((item) => item.metadata.name)).toEqual(['a', 'c']);
      expect(items[0]!.data).toEqual(metadataOnly ? undefined : { k: 'é' });
    }
    const none = await client.list(configMaps, { labelSelector: 'none', metadataOnly: true });
    expect(none).toEqual([]);
  });

  it('reads a list that is large enough to come compressed', async () => {
    await client.create(configMaps, configMap('large', { text: 'x'.repeat(500_000) }));
    const items = await client.list(configMaps, { fieldSelector: 'metadata.name=large' });
    expect(items[0]!.data).toEqual({ text: 'x'.repeat(500_000) });
  });

  it('takes over the fields of another manager, so that those left out disappear', async () => {
    const first = configMap('owned', { a: '1', b: '2' });
    const live = await client.create(configMaps, first, { fieldManager: 'earlier' });
    await client.patch(configMaps, live.metadata, { data: { c: '3' } }, { fieldManager: 'other' });
    const options = { fieldManager, from: (entry) => entry.manager === 'earlier' };
    await expect(takeOverFields(client, configMaps, live, options)).rejects.toMatchObject({
      problem: 'conflict',
    });
    await takeOverFields(
      client,
      configMaps,
      (await client.get(configMaps, live.metadata))!,
      options,
    );
    const { object } = await client.apply(configMaps, configMap('owned', { a: '9' }), options);
    expect(object.data).toEqual({ a: '9', c: '3' });
  });

  it('watches through a missing CRD, timeouts and a restart of the server', async () => {
    await expect(client.get(widgets, { name: 'a' })).rejects.toMatchObject({
      problem: 'not-served',
    });
    const seen: string[] = [];
    const known = new Set<string>();
    const stop = new AbortController();
    const options = { signal: stop.signal, connectionSeconds: 1, longestBackoffMilliseconds: 300 };
    const watching = (async () => {
      for await (const event of client.watch(widgets, options)) {
        seen.push(event.type === 'FAILED' ? event.error.problem : event.type);
        if (event.type === 'LISTED') event.items.forEach((item) => known.add(item.metadata.name));
        if (event.type === 'ADDED') known.add(event.object.metadata.name);
      }
    })();
    const add = (name: string) =>
      client.create(widgets, {
        apiVersion: widgets.apiVersion,
        kind: 'Widget',
        metadata: { name },
      });

    await expect.poll(() => seen).toContain('not-served');
    await client.create(builtIn.crds, widgetCrd());
    await waitUntilServed(client, 'widgets.example.com');
    expect(await client.discovery.resourcesOfGroup('example.com')).toEqual([widgets]);
    await expect.poll(() => seen).toContain('LISTED');
    await add('before');
    await expect.poll(() => known).toContain('before');
    await cluster.stopApiServer();
    await expect.poll(() => seen).toContain('unreachable');
    await cluster.startApiServer();
    await expect.poll(() => add('after')).toBeDefined();
    await expect.poll(() => known).toContain('after');
    stop.abort();
    await expect(watching).rejects.toMatchObject({ name: 'AbortError' });
  });

  it('runs a credential plugin once, and again when its token is refused', async () => {
    const runs = join(cluster.folder, 'runs');
    const other = await clientWith(
      plugin(`
        fs.appendFileSync(${JSON.stringify(runs)}, 'x');
        const first = fs.statSync(${JSON.stringify(runs)}).size === 1;
        const status = { token: first ? 'revoked' : '${cluster.token}' };
        console.log(JSON.stringify({ ...JSON.parse(process.env.KUBERNETES_EXEC_INFO), status }));`),
    );
    await Promise.all([1, 2, 3].map(() => other.list(builtIn.namespaces)));
    await other.list(builtIn.namespaces);
    expect(readFileSync(runs, 'utf8')).toBe('xx');
  });

  it('reads a token from a file beside the kubeconfig', async () => {
    writeFileSync(join(cluster.folder, 'token'), `${cluster.token}\n`);
    const other = await clientWith({ tokenFile: 'token' });
    expect(await other.get(builtIn.namespaces, { name: 'default' })).toBeDefined();
  });

  it("goes through the kubeconfig's proxy on one connection", async () => {
    let tunnels = 0;
    const proxy = createServer().on('connect', (_, socket) => {
      tunnels++;
      const upstream = dial(Number(new URL(cluster.url).port), '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.on('error', () => upstream.destroy()).pipe(upstream);
      upstream.on('error', () => socket.destroy()).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const other = await clientWith({ token: cluster.token }, { 'proxy-url': url });
    await other.list(builtIn.namespaces);
    await other.list(builtIn.namespaces);
    expect(tunnels).toBe(1);
  });

  it('names the cause of each failure in one line, without the credential', async () => {
    const token = { token: cluster.token };
    const wrongAuthority = {
      'certificate-authority': undefined,
      'certificate-authority-data': Buffer.from(rootCertificates[0]!).toString('base64'),
    };
    const closed = { server: `https://user:hunter2@127.0.0.1:${await freePort()}` };
    const cases: [RegExp, object, object?, ClientOptions?][] = [
      [/^Cannot reach .*refused\. Check/, token, closed],
      [/certificate .* is not trusted.*certificate-authority/, token, wrongAuthority],
      [/does not accept your credential.*Sign in again/, { token: 'hunter2' }],
      [/User "guest" cannot list.*Ask the cluster's administrator/, token, {}, { as: 'guest' }],
      [/printed no ExecCredential/, plugin('console.log("hunter2")')],
      [/ended with status 1\. Sign in/, plugin('process.exit(1)')],
      [/cannot run no-such-plugin/, { exec: { command: 'no-such-plugin' } }],
    ];
    for (const [expected, user, server, options] of cases) {
      const other = await clientWith(user, server, options);
      const message = await other.list(configMaps).catch((error) => error.message);
      expect(message).toMatch(expected);
      expect(message).not.toMatch(new RegExp(`\n|hunter2|${cluster.token}`));
    }
  });

  it.each([
    { stringData: { pin: 73915528 } },
    { data: { pin: '73915528!' } },
    { stringData: { pin: { value: '73915528' } } },
    { stringData: '73915528' },
  ])("keeps a Secret's values out of a refusal: %j", async (content) => {
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, ...content };
    for (const write of [client.apply, client.create]) {
      const error = await write
        .call(client, builtIn.secrets, secret, { fieldManager })
        .catch((e) => e);
      expect(error.problem).toBe('invalid');
      expect(error.message + JSON.stringify(error.status)).not.toMatch(/3915/);
    }
  });
});
