import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestCluster } from '../harness/cluster.js';
import { crdsPath, installCrds } from '../harness/crds.js';
import { freePort, isRunning, kill, killAtExit } from '../harness/process.js';
import { certificateOf } from '../harness/servers.js';
import { until } from '../harness/until.js';
import type { Loose } from '../oracle/seeds.js';
import { hooksOf, isAppManager, type ManagerBuild, renderChart } from './chart.js';
import { requireOnlyLoopback } from './isolation.js';

export interface StartOptions {
  /** Come after the chart's. `controllers` replaces the chart's list, which a flag would add to. 0.6 has no list. */
  readonly flags?: readonly string[];
  readonly controllers?: string;
  /** On, as in the chart. A busy machine can make the manager lose its Lease, and end. */
  readonly leaderElection?: boolean;
}

/** The only port that yurt-app-manager can use. Each cluster needs a network of its own anyway. */
const webhookPort = 9443;
export const webhookUrl = `https://127.0.0.1:${webhookPort}`;
const configurations = ['mutating', 'validating'].map(
  (type) => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`,
);

/** Our test server enforces the permissions of owner references, which few clusters do. */
export const ownerPermissions = [
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: { name: 'set-owners' },
    rules: [
      { apiGroups: ['*'], resources: ['*/finalizers'], verbs: ['update'] },
      { apiGroups: ['*'], resources: ['*'], verbs: ['delete'] },
    ],
  },
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRoleBinding',
    metadata: { name: 'set-owners' },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'set-owners' },
    subjects: [{ kind: 'Group', name: 'system:serviceaccounts:kube-system' }],
  },
];

/** OpenYurt's own manager, as a process with its chart's permissions, flags and webhooks. */
export class UpstreamManager {
  process: ChildProcess | undefined;
  private metricsPort = 0;
  private readonly certificates: string;
  private readonly logFile: string;

  private constructor(
    private readonly cluster: TestCluster,
    readonly build: ManagerBuild,
    /** The chart's objects, with every webhook pointing at this manager. */
    readonly chart: readonly Loose[],
  ) {
    this.certificates = join(cluster.folder, 'k8s-webhook-server', 'serving-certs');
    this.logFile = join(cluster.folder, `manager-${build.version}.log`);
  }

  /** Changes nothing in the cluster. */
  static async prepare(cluster: TestCluster, build: ManagerBuild): Promise<UpstreamManager> {
    requireOnlyLoopback();
    const chart = await renderChart(build, webhookUrl);
    const manager = new UpstreamManager(cluster, build, chart);
    if (isAppManager(build)) manager.provideCertificate();
    return manager;
  }

  /** A first installation, up to the point where its controllers and webhooks run. */
  static async start(
    cluster: TestCluster,
    build: ManagerBuild,
    options?: StartOptions,
  ): Promise<UpstreamManager> {
    const manager = await UpstreamManager.prepare(cluster, build);
    await installCrds(cluster, manager.crds);
    await manager.installChart();
    await manager.start(options);
    return manager;
  }

  get crds(): Loose[] {
    return this.chart.filter(({ kind }) => kind === 'CustomResourceDefinition');
  }

  /** Since it was last started, or `clearLog` was called. */
  get log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  get logSize(): number {
    return statSync(this.logFile).size;
  }

  get isRunning(): boolean {
    return isRunning(this.process);
  }

  /** As `helm upgrade --install` does, this leaves the CRDs alone. */
  installChart(): Promise<void> {
    return this.sendChart('apply', '--server-side', '--force-conflicts', '--validate=false');
  }

  /** As `helm uninstall` does, this leaves the CRDs and their objects. */
  async uninstall(): Promise<void> {
    await this.stop();
    await this.sendChart('delete', '--ignore-not-found', '--wait=false');
  }

  /** As `helm uninstall` does to them. The CRDs' conversion webhooks stay. */
  async removeWebhooks(): Promise<void> {
    for (const { kind, metadata } of this.chart.filter(({ webhooks }) => webhooks)) {
      const collection = configurations[kind.startsWith('Mutating') ? 0 : 1];
      await this.cluster.request('DELETE', `${collection}/${metadata.name}`);
    }
  }

  /** Resolves once it serves and its controllers have started. Rejects if it ends before that. */
  async start(options: StartOptions = {}): Promise<void> {
    let healthPort = await this.launch(options);
    const isReady = async (): Promise<boolean> =>
      this.log.includes('Starting workers') &&
      (await fetch(`http://127.0.0.1:${healthPort}/readyz`).catch(() => undefined))?.ok === true &&
      (await this.isTrusted());
    await until(`the manager ${this.build.version} is ready`, async () => {
      // On a busy machine, it gives up on its certificate.
      if (!this.isRunning && this.log.includes('within 20s'))
        healthPort = await this.launch(options);
      if (!this.isRunning) throw new Error(`The manager has ended:\n${this.log.slice(-3000)}`);
      return isReady();
    });
  }

  /** Starts the process, for a test that expects it to end. Gives the port of its probes. */
  async launch({ flags = [], controllers, leaderElection = true }: StartOptions): Promise<number> {
    requireOnlyLoopback();
    const pod = this.chart.find(({ kind }) => kind === 'Deployment').spec.template.spec;
    const healthPort = await freePort();
    this.metricsPort = await freePort();
    const charted: string[] = pod.containers[0].args;
    const election = charted.some((flag) => flag.startsWith('--enable-leader-election'))
      ? '--enable-leader-election'
      : '--leader-elect';
    const args = [
      ...charted.filter((flag) => !(controllers && flag.startsWith('--controllers'))),
      ...(controllers && !isAppManager(this.build) ? [`--controllers=${controllers}`] : []),
      ...(isAppManager(this.build) ? [] : [`--webhook-port=${webhookPort}`]),
      `--metrics-addr=127.0.0.1:${this.metricsPort}`,
      `--health-probe-addr=127.0.0.1:${healthPort}`,
      `${election}=${leaderElection}`,
      '--v=0',
      ...flags,
    ];
    const env = {
      GOGC: process.env.GOGC,
      GOMEMLIMIT: process.env.GOMEMLIMIT,
      GOMAXPROCS: process.env.GOMAXPROCS,
      KUBECONFIG: await this.writeKubeconfig(pod.serviceAccountName),
      TMPDIR: this.cluster.folder,
      WEBHOOK_HOST: '127.0.0.1',
      WEBHOOK_PORT: String(webhookPort),
      WEBHOOK_CERT_DIR: this.certificates,
      WEBHOOK_CERT_WRITER: 'secret',
    };
    this.clearLog();
    const log = openSync(this.logFile, 'a');
    this.process = spawn(this.build.binary, args, { env, stdio: ['ignore', log, log] });
    closeSync(log);
    killAtExit(this.process);
    this.cluster.addClient(this.process);
    return healthPort;
  }

  /** Its Lease stays until it expires, as it does in a cluster. */
  stop(): Promise<void> {
    return kill(this.process);
  }

  /** For each pattern, the sum of the series that match it. */
  async metrics(...patterns: RegExp[]): Promise<number[]> {
    const headers = { 'accept-encoding': 'identity' };
    const response = await fetch(`http://127.0.0.1:${this.metricsPort}/metrics`, { headers });
    const lines = (await response.text()).split('\n').filter((line) => !line.startsWith('#'));
    return patterns.map((pattern) =>
      lines
        .filter((line) => pattern.test(line))
        .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0),
    );
  }

  clearLog(): void {
    writeFileSync(this.logFile, '');
  }

  private async sendChart(...command: string[]): Promise<void> {
    const others = this.chart.filter(({ kind }) => kind !== 'CustomResourceDefinition');
    const list = { apiVersion: 'v1', kind: 'List', items: [...others, ...ownerPermissions] };
    const args = [...command, '-n=kube-system', '-f=-'];
    const { status, stderr } = await this.cluster.kubectl(args, JSON.stringify(list));
    if (status !== 0) throw new Error(stderr);
  }

  private async writeKubeconfig(account: string): Promise<string> {
    const path = `/api/v1/namespaces/kube-system/serviceaccounts/${account}/token`;
    const { body } = await this.cluster.request('POST', path, {
      spec: { expirationSeconds: 86_400 },
    });
    const file = join(this.cluster.folder, 'manager.kubeconfig');
    this.cluster.writeKubeconfig(file, { token: body.status.token });
    return file;
  }

  /** Later managers make their own certificate, and put its authority into their webhooks. */
  private provideCertificate(): void {
    const { cert, key } = certificateOf(this.cluster);
    mkdirSync(this.certificates, { recursive: true });
    writeFileSync(join(this.certificates, 'tls.crt'), cert);
    writeFileSync(join(this.certificates, 'tls.key'), key);
    for (const { clientConfig } of this.chart.flatMap(hooksOf)) {
      clientConfig.caBundle = cert.toString('base64');
    }
  }

  private async isTrusted(): Promise<boolean> {
    for (const path of [...configurations, crdsPath]) {
      const hooks = (await this.cluster.request('GET', path)).body.items.flatMap(hooksOf);
      if (hooks.some(({ clientConfig }: Loose) => !clientConfig.caBundle)) return false;
    }
    return true;
  }
}
