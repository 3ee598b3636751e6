import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { TestCluster } from '../harness/cluster.js';
import { pluginFile } from '../harness/plugin.js';
import { isRunning, kill, killAtExit, shortLived } from '../harness/process.js';
import { until } from '../harness/until.js';

export { installCrds } from '../harness/crds.js';

export interface LogLine {
  /** pino's numbers: 30 is info, 40 a warning and 50 an error. Plain text counts as an error. */
  level: number;
  msg: string;
  [field: string]: unknown;
}

/** A cluster, which kills the controller when its suite ends, or only a way to reach one. */
type Host = Pick<TestCluster, 'kubeconfig'> & Partial<Pick<TestCluster, 'addClient'>>;

const clock = new URL('clock.mjs', import.meta.url).href;

/** The controller gathers changes for 100 ms before it acts on them. */
const quietMilliseconds = 300;

/** The built `kubectl yurt run-controller`, as a process that listens on free loopback ports. */
export class TestController {
  readonly logs: LogLine[] = [];
  readonly process: ChildProcess;

  /** Returns at once. Later flags override the harness's own. */
  constructor(cluster: Host, flags: readonly string[] = []) {
    const own = ['--health-probe-addr=127.0.0.1:0', '--metrics-addr=127.0.0.1:0'];
    const args = [
      ...shortLived,
      `--import=${clock}`,
      pluginFile,
      'run-controller',
      ...own,
      ...flags,
    ];
    const env = { ...process.env, KUBECONFIG: cluster.kubeconfig };
    const stdio: StdioOptions = ['ignore', 'ignore', 'pipe', 'ipc'];
    this.process = spawn(process.execPath, args, { env, stdio });
    createInterface(this.process.stderr!).on('line', (line) =>
      this.logs.push(line.startsWith('{') ? JSON.parse(line) : { level: 50, msg: line }),
    );
    killAtExit(this.process);
    cluster.addClient?.(this.process);
  }

  /** Resolves once `/readyz` passes: every controller runs, or has said why it does not. */
  static async start(cluster: Host, flags: readonly string[] = []): Promise<TestController> {
    const controller = new TestController(cluster, flags);
    await controller.until('became ready', () => controller.isReady());
    return controller;
  }

  async isReady(): Promise<boolean> {
    // A busy process may close an idle connection just as it is used again.
    return (await this.probe('/readyz').catch(() => undefined))?.ok === true;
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

  /** The sum of the series that start with this text, such as a metric's name. */
  async metric(prefix: string): Promise<number> {
    return (await this.metrics(prefix))[0];
  }

  /** Waits until no reconciliation runs, and none follows from what the last ones wrote. */
  async idle(): Promise<void> {
    let last = { passes: -1, since: 0 };
    await this.until('became idle', async () => {
      const [workers, passes] = await this.metrics(
        'controller_runtime_active_workers',
        'controller_runtime_reconcile_total',
      );
      const isBusy = workers > 0;
      if (isBusy || passes !== last.passes) last = { passes, since: Date.now() };
      return Date.now() - last.since > quietMilliseconds;
    });
  }

  /** For a test that a change has no effect: makes it, and waits until it has been dealt with. */
  async afterReconciling<T>(change: () => Promise<T>): Promise<T> {
    const passes = () => this.metric('controller_runtime_reconcile_total');
    await this.idle();
    const before = await passes();
    const result = await change();
    await this.until('reconciled the change', async () => (await passes()) > before);
    await this.idle();
    return result;
  }

  /**
   * Puts its clock forward, and waits until it has done what fell due. Other processes keep their
   * time, so a standby that skips a whole Lease's duration takes that Lease.
   */
  async advanceClock(seconds: number): Promise<void> {
    let hasPassed = false;
    this.process.once('message', () => (hasPassed = true)).send(seconds * 1000);
    await this.until(`let ${seconds} s pass`, () => hasPassed);
  }

  /** For a test that it does nothing, not even in a retry: lets time pass, with no work left. */
  async idleFor(seconds: number): Promise<void> {
    await this.idle();
    await this.advanceClock(seconds);
    await this.idle();
  }

  /** Sends SIGTERM, and gives the exit status. */
  async stop(): Promise<number | null> {
    if (isRunning(this.process)) {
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

  private async metrics(...prefixes: string[]): Promise<number[]> {
    const lines = (await (await this.probe('/metrics')).text()).split('\n');
    return prefixes.map((prefix) => sumOf(lines.filter((line) => line.startsWith(prefix))));
  }

  private async until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    try {
      await until(`the controller ${what}`, async () => {
        if (await condition()) return true;
        if (!isRunning(this.process)) throw new Error('The controller has ended.');
        return false;
      });
    } catch (cause) {
      await this.kill();
      const log = this.logs.map((line) => JSON.stringify(line)).join('\n');
      throw new Error(`The controller never ${what}:\n${log}`, { cause });
    }
  }
}

/** How many requests that change these kinds the API server has answered, by its own count. */
export async function writesTo(cluster: TestCluster, plurals: readonly string[]): Promise<number> {
  const { body } = await cluster.request('GET', '/metrics');
  const series = (body as string)
    .split('\n')
    .filter((line) => /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line))
    .filter((line) => line.includes('dry_run=""'))
    .filter((line) => plurals.some((plural) => line.includes(`,resource="${plural}"`)));
  return sumOf(series);
}

function sumOf(series: readonly string[]): number {
  return series.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
