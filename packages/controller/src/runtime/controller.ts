import type { ClusterClient, ObjectKey } from '@yurt-toolkit/cluster';
import type { EdgexCatalogue } from '@yurt-toolkit/core/kinds';
import type { Kind, Target } from '@yurt-toolkit/schemas';
import type { Cache, CachePool, CacheSpec } from './cache.js';
import type { Changes } from './changes.js';
import type { CrdMonitor, StoredKind } from './crds.js';
import type { EventRecorder } from './events.js';
import type { Lifetime } from './lifetime.js';
import type { Logger } from './logger.js';
import type { Metrics } from './metrics.js';
import type { ChangeListener } from './store.js';

/** What every part of one running process shares. */
export interface Environment {
  readonly controllers: readonly ControllerDefinition[];
  /** Where it keeps its Leases and its Secret. */
  readonly namespace: string;
  readonly target: Target;
  readonly edgexCatalogue: EdgexCatalogue;
  readonly client: ClusterClient;
  /** Makes another client, which closes when the signal aborts. */
  readonly connect: (signal: AbortSignal) => Promise<ClusterClient>;
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly lifetime: Lifetime;
  readonly changes: Changes;
  readonly caches: CachePool;
  readonly crds: CrdMonitor;
}

/** One kind's controller. The runtime starts it when its CRDs are there, and anew if they change. */
export interface ControllerDefinition {
  /** Upstream's alias, as `--controllers` takes it. */
  readonly name: string;
  /** Upstream's name for it as the source of events. */
  readonly eventSource: string;
  /** It waits for the CRDs of these kinds. The first is the one that it runs. */
  readonly kinds: readonly Kind[];
  /** It runs with or without these. */
  readonly optionalKinds?: readonly Kind[];
  /** It runs on while the CRD of its kind is being deleted, which waits for its finalizer. */
  readonly hasFinalizer?: boolean;
  /** Sets up the watches, and gives the function that brings one object to its desired state. */
  start(context: ControllerContext): Reconcile;
}

/**
 * Runs only while every watched cache is fresh, and never twice at once for one key. If it
 * throws, the key is tried again with backoff.
 */
export type Reconcile = (key: ObjectKey) => Promise<void>;

export interface ControllerContext extends Pick<
  Environment,
  'target' | 'edgexCatalogue' | 'log' | 'metrics'
> {
  /** It closes, ending calls under way, the moment that the controller stops or loses the Lease. */
  readonly client: ClusterClient;
  readonly signal: AbortSignal;
  readonly events: EventRecorder;
  /** For one of `kinds`. */
  readonly stored: (kind: Kind) => StoredKind;
  /** For one of `optionalKinds`. */
  readonly storedIfPresent: (kind: Kind) => StoredKind | undefined;
  /** Call it during `start`. Before the first pass, the listener hears of every existing object. */
  readonly watch: (spec: CacheSpec, listener: ChangeListener) => Cache;
  readonly enqueue: (key: ObjectKey, afterMilliseconds?: number) => void;
}
