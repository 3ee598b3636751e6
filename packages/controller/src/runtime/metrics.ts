import { Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Where one resource's rollout stands. */
export interface RolloutFigures {
  readonly resource: { readonly kind: string; readonly namespace: string; readonly name: string };
  readonly phase: string;
  readonly stages: readonly {
    readonly name: string;
    readonly counts: Readonly<Record<string, number>>;
  }[];
}

/** Under controller-runtime's names, so that dashboards made for upstream's manager still work. */
export class Metrics {
  readonly registry = new Registry();

  readonly reconciles = this.counter(
    'controller_runtime_reconcile_total',
    'Reconciliations, by result.',
    ['controller', 'result'],
  );
  readonly reconcileErrors = this.counter(
    'controller_runtime_reconcile_errors_total',
    'Reconciliations that failed.',
    ['controller'],
  );
  readonly reconcileSeconds = new Histogram({
    name: 'controller_runtime_reconcile_time_seconds',
    help: 'How long a reconciliation takes.',
    labelNames: ['controller'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60],
    registers: [this.registry],
  });
  readonly activeWorkers = this.gauge(
    'controller_runtime_active_workers',
    'Reconciliations under way.',
    ['controller'],
  );
  readonly workers = this.gauge(
    'controller_runtime_max_concurrent_reconciles',
    'How many reconciliations may run at once.',
    ['controller'],
  );
  readonly queueDepth = this.gauge('workqueue_depth', 'Objects that await a worker.', ['name']);
  readonly queueAdds = this.counter('workqueue_adds_total', 'Requests to reconcile.', ['name']);
  readonly queueRetries = this.counter('workqueue_retries_total', 'Retries after a failure.', [
    'name',
  ]);
  readonly webhookRequests = this.counter(
    'controller_runtime_webhook_requests_total',
    'Webhook requests, by path and HTTP status.',
    ['webhook', 'code'],
  );
  readonly leading = this.gauge(
    'leader_election_master_status',
    '1 while this process holds the Lease.',
    ['name'],
  );
  readonly running = this.gauge(
    'yurt_toolkit_controller_running',
    '1 while the controller runs, and 0 while it waits, as for its CRD.',
    ['controller'],
  );
  /** They are asked at each scrape, so that a series ends with its resource or its controller. */
  readonly rolloutSources = new Set<() => RolloutFigures[]>();
  private readonly rolloutPhase = this.gauge(
    'yurt_toolkit_rollout_phase',
    "1 for the phase that a resource's rollout is in.",
    ['kind', 'namespace', 'name', 'phase'],
  );
  private readonly rolloutPools = this.gauge(
    'yurt_toolkit_rollout_pools',
    "The pools of a rollout's stage, by state.",
    ['kind', 'namespace', 'name', 'stage', 'state'],
  );
  private readonly memory = this.gauge('process_resident_memory_bytes', 'Resident memory.', []);
  private readonly cpu = this.counter('process_cpu_seconds_total', 'User and system CPU time.', []);

  exposition(): Promise<string> {
    this.memory.set(process.memoryUsage.rss());
    const { user, system } = process.cpuUsage();
    this.cpu.reset();
    this.cpu.inc((user + system) / 1e6);
    this.collectRollouts();
    return this.registry.metrics();
  }

  private collectRollouts(): void {
    this.rolloutPhase.reset();
    this.rolloutPools.reset();
    for (const { resource, phase, stages } of [...this.rolloutSources].flatMap((read) => read())) {
      this.rolloutPhase.set({ ...resource, phase }, 1);
      for (const { name: stage, counts } of stages) {
        for (const [state, pools] of Object.entries(counts)) {
          this.rolloutPools.set({ ...resource, stage, state }, pools);
        }
      }
    }
  }

  private counter<L extends string>(name: string, help: string, labelNames: L[]): Counter<L> {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  private gauge<L extends string>(name: string, help: string, labelNames: L[]): Gauge<L> {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }
}
