import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ClusterBinaries, findClusterBinaries } from './binaries.js';
import { freePort, kill, type Outcome, run } from './process.js';

export interface ClusterOptions {
  /** A version that conda-forge has, such as `1.30.3`. */
  version?: string;
  apiServerFlags?: string[];
}

export interface ApiResponse {
  status: number;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into any object
  body: any;
  warnings: string[];
}

const startUpMilliseconds = 240_000;
const workloadControllers =
  'garbagecollector,deployment,replicaset,statefulset,daemonset,namespace';

/** A real etcd and kube-apiserver on loopback, with no nodes. */
export class TestCluster {
  readonly folder = mkdtempSync(join(tmpdir(), 'yurt-cluster-'));
  readonly kubeconfig = join(this.folder, 'kubeconfig');
  readonly caFile = join(this.folder, 'certs', 'apiserver.crt');
  readonly token = randomUUID();
  url = '';
  private etcdUrl = '';
  private readonly agent = new Agent({ keepAlive: true });
  private readonly processes = new Map<string, ChildProcess>();
  private readonly killAll = () => this.processes.forEach((child) => child.kill('SIGKILL'));

  private constructor(
    readonly binaries: ClusterBinaries,
    private readonly options: ClusterOptions,
  ) {}

  static async start(options: ClusterOptions = {}): Promise<TestCluster> {
    const binaries = findClusterBinaries(options.version);
    if (!binaries) throw new Error('No control plane found. Install micromamba, or see README.md.');
    const cluster = new TestCluster(binaries, options);
    process.once('exit', cluster.killAll);
    try {
      await cluster.startEtcd();
      cluster.url = `https://127.0.0.1:${await freePort()}`;
      cluster.writeCredentials();
      await cluster.startApiServer();
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  async request(
    method: string,
    path: string,
    body?: unknown,
    contentType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
  ): Promise<ApiResponse> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': contentType };
    const ca = readFileSync(this.caFile);
    const sent = request(this.url + path, { method, headers, ca, agent: this.agent });
    const json = body === undefined ? '' : JSON.stringify(body);
    // Node leaves the length out of a DELETE, whose options the server then never reads.
    sent.setHeader('content-length', Buffer.byteLength(json)).end(json);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const answer = await text(response);
    return {
      status: response.statusCode ?? 0,
      body: response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer,
      warnings: response.headersDistinct.warning ?? [],
    };
  }

  kubectl(args: readonly string[], input?: string | Buffer): Promise<Outcome> {
    const env = { KUBECONFIG: this.kubeconfig, KUBECACHEDIR: join(this.folder, 'cache') };
    return run(this.binaries.kubectl, args, { input, env });
  }

  /** Call it after installing CRDs: its garbage collector takes 40 s to notice new ones. */
  startControllerManager(controllers = workloadControllers): void {
    this.launch('controller-manager', this.binaries.controllerManager, [
      `--kubeconfig=${this.kubeconfig}`,
      `--controllers=${controllers}`,
      '--leader-elect=false',
      '--secure-port=0',
      '--kube-api-qps=200',
      '--kube-api-burst=400',
      ...(this.opensInsecurePorts() ? ['--port=0'] : []),
    ]);
  }

  async stopApiServer(): Promise<void> {
    await kill(this.processes.get('apiserver'));
  }

  async startApiServer(): Promise<void> {
    const key = join(this.folder, 'service-account.key');
    const server = this.launch('apiserver', this.binaries.apiServer, [
      `--etcd-servers=${this.etcdUrl}`,
      `--cert-dir=${join(this.folder, 'certs')}`,
      `--secure-port=${new URL(this.url).port}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=10.0.0.0/16',
      `--token-auth-file=${join(this.folder, 'tokens.csv')}`,
      '--authorization-mode=RBAC',
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      '--service-account-issuer=https://localhost',
      '--disable-admission-plugins=ServiceAccount',
      '--allow-privileged',
      ...(this.opensInsecurePorts() ? ['--insecure-port=0'] : []),
      ...(this.options.apiServerFlags ?? []),
    ]);
    const deadline = Date.now() + startUpMilliseconds;
    while (!(await this.isReady())) {
      if (server.exitCode !== null || Date.now() > deadline) {
        const log = readFileSync(join(this.folder, 'apiserver.log'), 'utf8');
        throw new Error(`kube-apiserver did not become ready:\n${log.slice(-2000)}`);
      }
      await sleep(200);
    }
  }

  async stop(): Promise<void> {
    this.agent.destroy();
    await Promise.all([...this.processes.values()].map(kill));
    process.off('exit', this.killAll);
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async startEtcd(): Promise<void> {
    this.etcdUrl = `http://127.0.0.1:${await freePort()}`;
    const peer = `http://127.0.0.1:${await freePort()}`;
    this.launch('etcd', this.binaries.etcd, [
      `--data-dir=${join(this.folder, 'etcd')}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
      '--unsafe-no-fsync',
    ]);
  }

  private writeCredentials(): void {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
    writeFileSync(join(this.folder, 'service-account.key'), pem);
    writeFileSync(join(this.folder, 'tokens.csv'), `${this.token},admin,1,"system:masters"\n`);
    this.writeKubeconfig(this.kubeconfig, { token: this.token });
  }

  /** Writes a kubeconfig for this server and the given `user` entry. */
  writeKubeconfig(file: string, user: object): void {
    const cluster = { server: this.url, 'certificate-authority': this.caFile };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    };
    writeFileSync(file, JSON.stringify(config));
  }

  private async isReady(): Promise<boolean> {
    try {
      const ready = await this.request('GET', '/readyz');
      const namespace = await this.request('GET', '/api/v1/namespaces/default');
      return ready.status === 200 && namespace.status === 200;
    } catch {
      return false;
    }
  }

  /** Before 1.20, the servers listen without authentication unless told not to. */
  private opensInsecurePorts(): boolean {
    return /^1\.1\d\./.test(this.options.version ?? '');
  }

  private launch(name: string, program: string, flags: string[]): ChildProcess {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    const child = spawn(program, flags, { stdio: ['ignore', log, log] });
    closeSync(log);
    this.processes.set(name, child);
    return child;
  }
}
