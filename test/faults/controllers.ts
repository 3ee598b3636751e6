import { setTimeout as sleep } from 'node:timers/promises';
import { TestController } from '../controller/harness.js';
import type { TestCluster } from '../harness/cluster.js';
import { isRunning } from '../harness/process.js';
import { until } from '../harness/until.js';

/** The copies of `run-controller`, which elect their leader. One that is ended is replaced at once. */
export class Controllers {
  /** Those that should be running. */
  readonly copies = new Set<TestController>();
  private readonly started: TestController[] = [];
  private readonly frozen = new Set<TestController>();
  private readonly unclean: string[] = [];

  constructor(
    private readonly cluster: TestCluster,
    readonly leaseSeconds: number,
  ) {}

  add(): void {
    const flags = [`--leader-elect-lease-duration=${this.leaseSeconds}s`];
    const copy = new TestController(this.cluster, flags);
    this.copies.add(copy);
    this.started.push(copy);
  }

  get leader(): TestController | undefined {
    return [...this.copies].find(
      (copy) => !this.frozen.has(copy) && copy.stateOf('yurtappset') === 'running',
    );
  }

  async untilLeader(): Promise<TestController> {
    await until('a controller leads', () => this.leader);
    return this.leader!;
  }

  /** A copy rightly exits if it cannot reach the API server as it starts. */
  async untilAllStarted(): Promise<void> {
    const hasStarted = ({ logs }: TestController) => logs.some(({ msg }) => msg === 'Started.');
    await until('every controller has started', () => [...this.copies].every(hasStarted));
  }

  async kill(copy: TestController): Promise<void> {
    this.copies.delete(copy);
    await copy.kill();
  }

  async terminate(copy: TestController): Promise<void> {
    this.copies.delete(copy);
    const status = await copy.stop();
    if (status !== 0) this.unclean.push(`A controller answered SIGTERM with the status ${status}.`);
  }

  /** Returns at once, so that the next faults strike while the copy is stopped. */
  freeze(copy: TestController, milliseconds: number): void {
    this.frozen.add(copy);
    copy.process.kill('SIGSTOP');
    void sleep(milliseconds).then(() => {
      copy.process.kill('SIGCONT');
      this.frozen.delete(copy);
    });
  }

  /** Waits until no copy has work left, and says whether one leads. */
  async idle(): Promise<boolean> {
    if (this.frozen.size > 0 || this.leader === undefined) return false;
    await Promise.all([...this.copies].map((copy) => copy.idle()));
    return this.leader !== undefined;
  }

  get violations(): string[] {
    const ended = [...this.copies].filter((copy) => !isRunning(copy.process));
    const errors = this.started.flatMap((copy) => copy.errors);
    return [
      ...this.unclean,
      ...ended.map(() => 'A controller ended by itself.'),
      ...errors.map((line) => `A controller logged an error: ${JSON.stringify(line)}`),
    ];
  }

  /** For a fleet that does not settle: on a starved machine, no copy can hold its Lease. */
  get leaseTroubles(): string {
    const lines = [...this.copies].flatMap(({ logs }) => logs);
    const losses = lines.filter(
      ({ controller, msg }) => controller === 'yurtappset' && msg.includes('could not be renewed'),
    );
    return `The running copies have lost the Lease ${losses.length} times. If that is often, raise --lease.`;
  }

  /** The last lines that the copies have logged. */
  lastWords(count: number): string[] {
    return this.started
      .flatMap(({ logs }, index) =>
        logs.map(({ time, controller = '', msg }) => `${time} copy ${index} ${controller} ${msg}`),
      )
      .sort()
      .slice(-count);
  }
}
