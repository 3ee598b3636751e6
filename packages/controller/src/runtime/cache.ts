import {
  type ApiResource,
  type ClusterClient,
  type ClusterError,
  keyOf,
  pause,
} from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Changes } from './changes.js';
import { Lifetime } from './lifetime.js';
import { logFailure, type Logger } from './logger.js';
import { Store } from './store.js';

export interface CacheSpec {
  readonly resource: ApiResource;
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  readonly metadataOnly?: boolean;
  /** See `WatchOptions`. */
  readonly fetchesNews?: boolean | undefined;
  /** Drops what no reconciler reads, to save memory. Define one once: it is known by identity. */
  readonly trim?: (object: LiveObject) => LiveObject;
}

interface CacheContext {
  readonly client: ClusterClient;
  readonly log: Logger;
  /** Told whenever a cache becomes fresh or stale. */
  readonly changes: Changes;
}

/** A write may hang in a webhook, and must not hold up the watch for long. */
const patienceMilliseconds = 500;

/** For a `trim`: just enough of an object to know that its name is taken, and by whose. */
export function stubOf({ apiVersion, kind, metadata }: LiveObject): LiveObject {
  const { name, namespace, uid, resourceVersion, ownerReferences } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, ownerReferences } };
}

/** A store that a watch keeps up to date. */
export class Cache extends Store {
  /** Whether the last list was complete, and the watch has not failed since. */
  fresh = false;
  failure: ClusterError | undefined;
  private readonly writes = new Map<string, Promise<unknown>>();

  constructor(readonly spec: CacheSpec) {
    super();
  }

  override written(object: LiveObject): void {
    if (this.isNews(object)) super.written(this.spec.trim?.(object) ?? object);
  }

  /** As `written`, for a write that is under way. Its event waits for its answer, which saves a fetch. */
  writing(object: LiveObject, answer: Promise<LiveObject>): Promise<LiveObject> {
    const stored = answer.then((now) => {
      this.written(now);
      return now;
    });
    const forget = (): boolean => this.writes.delete(keyOf(object));
    this.writes.set(keyOf(object), stored.then(forget, forget));
    return stored;
  }

  /** Runs until the signal aborts. */
  async follow({ client, log, changes }: CacheContext, signal: AbortSignal): Promise<void> {
    const { resource } = this.spec;
    const isKnown = async (object: LiveObject): Promise<boolean> => {
      const write = this.writes.get(keyOf(object));
      if (write) await Promise.race([write, pause(patienceMilliseconds, signal)]);
      return !this.isNews(object);
    };
    for await (const event of client.watch(resource, { ...this.spec, isKnown, signal })) {
      if (event.type !== 'LISTED' && event.type !== 'FAILED') {
        this.watched(event.object, event.type === 'DELETED');
        continue;
      }
      const failure = event.type === 'FAILED' ? event.error : undefined;
      if (failure && failure.message !== this.failure?.message) {
        logFailure(log, { watch: resource.plural }, failure);
      }
      if (event.type === 'LISTED') this.listed(event.items);
      this.failure = failure;
      this.fresh = failure === undefined;
      changes.announce();
    }
  }
}

interface SharedCache {
  readonly cache: Cache;
  readonly lifetime: Lifetime;
  users: number;
}

/** Gives controllers that watch the same objects one cache between them. */
export class CachePool {
  private readonly shared = new Set<SharedCache>();

  constructor(
    private readonly context: CacheContext,
    private readonly owner: Lifetime,
  ) {}

  /** The cache is kept up to date until `signal` has aborted for each of its users. */
  acquire(spec: CacheSpec, signal: AbortSignal): Cache {
    const entry =
      [...this.shared].find(({ cache }) => isSameWatch(cache.spec, spec)) ?? this.start(spec);
    entry.users++;
    const release = (): void => {
      if (--entry.users > 0) return;
      this.shared.delete(entry);
      this.owner.adopt(entry.lifetime.end());
    };
    if (signal.aborted) release();
    else signal.addEventListener('abort', release, { once: true });
    return entry.cache;
  }

  /** A cache for the life of the process, each change in which is announced. */
  monitor(spec: CacheSpec): Cache {
    const cache = this.acquire(spec, this.owner.signal);
    cache.subscribe(this.announce);
    return cache;
  }

  private readonly announce = (): void => this.context.changes.announce();

  private start(spec: CacheSpec): SharedCache {
    const fields = { watch: spec.resource.plural };
    const lifetime = new Lifetime(this.owner.signal, (error) =>
      logFailure(this.context.log, fields, error),
    );
    const entry = { cache: new Cache(spec), lifetime, users: 0 };
    lifetime.adopt(entry.cache.follow(this.context, lifetime.signal));
    this.shared.add(entry);
    return entry;
  }
}

function isSameWatch(left: CacheSpec, right: CacheSpec): boolean {
  const options = [
    'namespace',
    'labelSelector',
    'fieldSelector',
    'metadataOnly',
    'fetchesNews',
    'trim',
  ] as const;
  return (
    left.resource.apiVersion === right.resource.apiVersion &&
    left.resource.kind === right.resource.kind &&
    options.every((option) => left[option] === right[option])
  );
}
