import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestCluster } from '../harness/cluster.js';
import { pluginFile } from '../harness/plugin.js';
import { kill } from '../harness/process.js';

export interface LogLine {
  /** pino's numbers: 30 is info, 40 a warning and 50 an error. Plain text counts as an error. */
  level: number;
  msg: string;
  [field: string]: unknown;
}

const patienceMilliseconds = 120_000;

/** The built `kubectl yurt run-controller`, as a process that listens on free loopback ports. */
export class TestController {
  readonly logs: LogLine[] = [];
  readonly process: ChildProcess;
  private readonly killNow = () => void this.process.kill('SIGKILL');

  /** Returns at once. Later flags override the harness's own. */
  constructor(cluster: Pick<TestCluster, 'kubeconfig'>, flags: readonly string[] = []) {
    const own = ['--health-probe-addr=127.0.0.1:0', '--metrics-addr=127.0.0.1:0'];
    const args = [pluginFile, 'run-controller', ...own, ...flags];
    const env = { ...process.env, KUBECONFIG: cluster.kubeconfig };
    this.process = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
    createInterface(this.process.stderr!).on('line', (line) =>
      this.logs.push(line.startsWith('{') ? JSON.parse(line) : { level: 50, msg: line }),
    );
    process.once('exit', this.killNow);
    this.process.once('exit', () => process.off('exit', this.killNow));
  }

  /** Resolves once `/readyz` passes: every controller runs, or has said why it does not. */
  static async start(
    cluster: Pick<TestCluster, 'kubeconfig'>,
    flags: readonly string[] = [],
  ): Promise<TestController> {
    const controller = new TestController(cluster, flags);
    // A busy process may close an idle connection just as it is used again.
    const isReady = async () => (await controller.probe('/readyz').catch(() => undefined))?.ok;
    await controller.until('became ready', async () => (await isReady()) === true);
    return controller;
  }

  /** The last state that it logged for a controller: `running`, `waiting` or `standby`. */
  stateOf(controller: string): unknown {
    return this.logs.findLast((line) => line.controller === controller && line.state)?.state;
  }

  /** Lines that mean a fault of the product: errors, and anything that is not pino's. */
  get errors(): LogLine[] {
    return this.logs.filter(({ level }) => level >= 50);
  }

  async probe(path: '/healthz' | '/readyz' | '/metrics'): Promise<Response> {
    const started = () => this.logs.find(({ msg }) => msg === 'Started.');
    await this.until('started', () => started() !== undefined);
    return fetch(`http://${started()![path === '/metrics' ? 'metrics' : 'health']}${path}`);
  }

  /** Sends SIGTERM, and gives the exit status. */
  async stop(): Promise<number | null> {
    if (this.isRunning()) {
      const closed = once(this.process, 'close');
      this.process.kill('SIGTERM');
      await closed;
    }
    return this.process.exitCode;
  }

  /** As `kill -9` does. */
  kill(): Promise<void> {
    return kill(this.process);
  }

  private isRunning(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  private async until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    const deadline = Date.now() + patienceMilliseconds;
    while (!(await condition())) {
      if (!this.isRunning() || Date.now() > deadline) {
        await this.kill();
        const log = this.logs.map((line) => JSON.stringify(line)).join('\n');
        throw new Error(`The controller never ${what}:\n${log}`);
      }
      await sleep(50);
    }
  }
}

/** Applies CRDs server-side, and waits until they are served. */
export async function installCrds(cluster: TestCluster, crds: readonly unknown[]): Promise<void> {
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: crds });
  for (const [args, input] of [
    [['apply', '--server-side', '--force-conflicts', '-f', '-'], list],
    [['wait', '--for=condition=Established', '--timeout=120s', '-f', '-'], list],
  ] as const) {
    const { status, stderr } = await cluster.kubectl(args, input);
    if (status !== 0) throw new Error(stderr);
  }
}

/** How many requests that change these kinds the API server has answered, by its own count. */
export async function writesTo(cluster: TestCluster, plurals: readonly string[]): Promise<number> {
  const { body } = await cluster.request('GET', '/metrics');
  return (body as string)
    .split('\n')
    .filter((line) => /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line))
    .filter((line) => plurals.some((plural) => line.includes(`,resource="${plural}"`)))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
