import { type ClusterClient, pause } from '@yurt-toolkit/cluster';
import type { Kind } from '@yurt-toolkit/schemas';
import type { Cache, CachePool } from './cache.js';
import type { Changes } from './changes.js';
import type { ControllerContext, ControllerDefinition, Environment } from './controller.js';
import type { ControllerStatus } from './status.js';
import type { CrdMonitor, CrdState, StoredKind } from './crds.js';
import { EventRecorder } from './events.js';
import { keyText } from './keys.js';
import { Lifetime } from './lifetime.js';
import { logFailure, type Logger, messageOf, withFields } from './logger.js';
import { WorkQueue } from './queue.js';
import type { ChangeListener } from './store.js';
import { startWorkers } from './workers.js';

export interface SupervisorContext extends Environment {
  readonly connect: (signal: AbortSignal) => Promise<ClusterClient>;
  readonly caches: CachePool;
  readonly crds: CrdMonitor;
  readonly changes: Changes;
  /** Why the controller may not run whatever its CRDs say: `starting` while that is not known. */
  readonly obstacle: (controller: string) => ControllerStatus | undefined;
}

const restartMilliseconds = 5000;
const starting: ControllerStatus = { state: 'starting' };

/** Runs one controller whenever it can run, and says why it waits when it cannot. */
export class Supervisor {
  private readonly log: Logger;
  private watched: Cache[] | undefined;
  private crash: string | undefined;

  constructor(
    readonly definition: ControllerDefinition,
    private readonly context: SupervisorContext,
  ) {
    this.log = withFields(context.log, { controller: definition.name });
  }

  get status(): ControllerStatus {
    const obstacle = this.obstacle();
    if (obstacle) return obstacle;
    const reason = this.crash ?? this.watched?.find(({ failure }) => failure)?.failure?.message;
    if (reason !== undefined) return { state: 'waiting', reason };
    return this.watched?.every(({ fresh }) => fresh) ? { state: 'running' } : starting;
  }

  /** Runs until the signal aborts. */
  async supervise(signal: AbortSignal): Promise<never> {
    const { changes } = this.context;
    for (;;) {
      await changes.until(() => this.obstacle() === undefined, signal);
      const lifetime = new Lifetime(signal, (error) => logFailure(this.log, {}, error));
      try {
        const setting = this.setting();
        await this.start(lifetime);
        await changes.until(
          () => this.obstacle() !== undefined || this.setting() !== setting,
          signal,
        );
      } catch (error) {
        signal.throwIfAborted();
        logFailure(this.log, {}, error);
        this.crash = messageOf(error);
      } finally {
        this.watched = undefined;
        await lifetime.end();
      }
      changes.announce();
      if (this.crash !== undefined) await pause(restartMilliseconds, signal);
    }
  }

  private obstacle(): ControllerStatus | undefined {
    const { name, kinds, optionalKinds = [] } = this.definition;
    const outside = this.context.obstacle(name);
    if (outside) return outside;
    if ([...kinds, ...optionalKinds].some((kind) => !this.stateOf(kind))) return starting;
    for (const state of kinds.map((kind) => this.stateOf(kind))) {
      if (state && 'problem' in state) return { state: 'waiting', reason: state.problem };
    }
    return undefined;
  }

  private stateOf(kind: Kind): CrdState | undefined {
    const { kinds, hasFinalizer } = this.definition;
    const state = this.context.crds.stateOf(kind);
    const isFinishing = hasFinalizer && kind === kinds[0] && state && 'problem' in state;
    return isFinishing ? (state.departing ?? state) : state;
  }

  private storedKinds(): Map<Kind, StoredKind> {
    const { kinds, optionalKinds = [] } = this.definition;
    const stored = new Map<Kind, StoredKind>();
    for (const kind of [...kinds, ...optionalKinds]) {
      const state = this.stateOf(kind);
      if (state && 'definition' in state) stored.set(kind, state);
    }
    return stored;
  }

  /** What a run of the controller was set up for. When that changes, its caches are void. */
  private setting(): string {
    return [...this.storedKinds().values()]
      .map(({ crd, ours }) => `${crd.metadata.uid} ${crd.metadata.generation ?? 0} ${String(ours)}`)
      .join();
  }

  private async start(lifetime: Lifetime): Promise<void> {
    const { connect, kubernetes, edgexCatalogue, caches, changes, metrics } = this.context;
    const { name: controller, eventSource } = this.definition;
    const { signal } = lifetime;
    const { log } = this;
    const kinds = this.storedKinds();
    const client = await connect(signal);
    const queue = new WorkQueue(signal);
    const watches: { cache: Cache; listener: ChangeListener }[] = [];
    const context: ControllerContext = {
      client,
      signal,
      log,
      kubernetes,
      edgexCatalogue,
      events: new EventRecorder(client, eventSource, lifetime),
      storedIfPresent: (kind) => kinds.get(kind),
      stored: (kind) => {
        const stored = kinds.get(kind);
        if (stored === undefined) throw new Error(`${controller} does not declare ${kind}.`);
        return stored;
      },
      watch: (spec, listener) => {
        const cache = caches.acquire(spec, signal);
        watches.push({ cache, listener: this.guarded(listener) });
        return cache;
      },
      enqueue: (key, afterMilliseconds) => {
        if (afterMilliseconds === undefined) queue.add(keyText(key));
        else queue.addAfter(keyText(key), afterMilliseconds);
        metrics.queueAdds.inc({ name: controller });
        metrics.queueDepth.set({ name: controller }, queue.depth);
      },
    };
    const reconcile = this.definition.start(context);
    for (const { cache, listener } of watches) {
      signal.addEventListener('abort', cache.subscribe(listener));
      for (const object of cache.list()) listener(undefined, object);
    }

    const watched = watches.map(({ cache }) => cache);
    const whenCachesAreFresh = (): Promise<void> =>
      changes.until(() => watched.every(({ fresh }) => fresh), signal);
    startWorkers({ controller, queue, reconcile, whenCachesAreFresh, lifetime, log, metrics });
    this.watched = watched;
    this.crash = undefined;
    changes.announce();
  }

  /** One odd object must not end a watch that other objects, and other controllers, depend on. */
  private guarded(listener: ChangeListener): ChangeListener {
    return (before, after) => {
      try {
        listener(before, after);
      } catch (error) {
        logFailure(this.log, { object: keyText((after ?? before)?.metadata ?? {}) }, error);
      }
    };
  }
}
