import { isOurs, keyText, messageOf, pause } from '@yurt-toolkit/cluster';
import type { Kind } from '@yurt-toolkit/schemas';
import type { Cache } from './cache.js';
import type { ControllerContext, ControllerDefinition, Environment } from './controller.js';
import type { CrdState, StoredKind } from './crds.js';
import { EventRecorder } from './events.js';
import { Lifetime } from './lifetime.js';
import { logFailure, type Logger, withFields } from './logger.js';
import { WorkQueue } from './queue.js';
import type { ControllerStatus } from './status.js';
import type { ChangeListener } from './store.js';
import { startWorkers } from './workers.js';

const restartMilliseconds = 5000;
const starting: ControllerStatus = { state: 'starting' };

/** Runs one controller whenever it can run, and says why it waits when it cannot. */
export class Supervisor {
  private readonly log: Logger;
  private readonly kinds: readonly Kind[];
  private watched: Cache[] | undefined;
  private crash: string | undefined;

  constructor(
    readonly definition: ControllerDefinition,
    private readonly environment: Environment,
    /** Why it may not run whatever its CRDs say: `starting` while that is not known. */
    private readonly outsideObstacle: () => ControllerStatus | undefined,
  ) {
    this.log = withFields(environment.log, { controller: definition.name });
    this.kinds = [...definition.kinds, ...(definition.optionalKinds ?? [])];
    environment.crds.follow(this.kinds);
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
    const { changes } = this.environment;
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
    const outside = this.outsideObstacle();
    if (outside) return outside;
    if (this.kinds.some((kind) => !this.stateOf(kind))) return starting;
    const [reason] = this.definition.kinds.flatMap((kind) => this.stateOf(kind)?.problem ?? []);
    return reason === undefined ? undefined : { state: 'waiting', reason };
  }

  private stateOf(kind: Kind): CrdState | undefined {
    const { kinds, hasFinalizer } = this.definition;
    const state = this.environment.crds.stateOf(kind);
    const isFinishing = hasFinalizer && kind === kinds[0] && state?.departing;
    return isFinishing ? { stored: state.departing } : state;
  }

  private storedKinds(): StoredKind[] {
    return this.kinds.flatMap((kind) => this.stateOf(kind)?.stored ?? []);
  }

  /** What a run of the controller was set up for. When that changes, its caches are void. */
  private setting(): string {
    return this.storedKinds()
      .flatMap(({ crd }) => [crd.metadata.uid, crd.metadata.generation, isOurs(crd)])
      .join();
  }

  private async start(lifetime: Lifetime): Promise<void> {
    const { connect, target, edgexCatalogue, caches, changes, metrics } = this.environment;
    const { name: controller, eventSource } = this.definition;
    const { signal } = lifetime;
    const { log } = this;
    const kinds = new Map(this.storedKinds().map((stored) => [stored.definition.kind, stored]));
    const client = await connect(signal);
    const queue = new WorkQueue(signal);
    const watches: { cache: Cache; listener: ChangeListener }[] = [];
    const context: ControllerContext = {
      client,
      signal,
      log,
      metrics,
      target,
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
