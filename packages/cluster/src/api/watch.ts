import type { LiveObject } from '@yurt-toolkit/core/live';
import { numberAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import { backoff } from '../connection/backoff.js';
import type { Transport } from '../connection/transport.js';
import { ClusterError, hasProblem, ignoring } from '../errors/errors.js';
import { badAnswerError } from '../errors/network.js';
import { apiError } from '../errors/status.js';
import { acceptOnly, listAll, type ListOptions, received } from './list.js';
import { type ApiResource, collectionPath, isLiveObject, segment } from './objects.js';

export interface WatchOptions extends ListOptions {
  /** When the server is asked to end each connection; 60 to 90 by default. */
  readonly connectionSeconds?: number | undefined;
  /** The longest wait between attempts; 10 seconds by default. */
  readonly longestBackoffMilliseconds?: number | undefined;
  /** Whether the caller has this version already, as after its own write. No event then tells of it. */
  readonly isKnown?: ((object: LiveObject) => Promise<boolean>) | undefined;
  /** For large objects whose versions are mostly known: events bring only metadata, and the rest is fetched. */
  readonly fetchesNews?: boolean | undefined;
}

export type WatchEvent =
  /** Everything that exists now. It replaces all that earlier events told. */
  | { readonly type: 'LISTED'; readonly items: readonly LiveObject[] }
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly object: LiveObject }
  /** What is known may be stale until the next `LISTED`. Leave the loop to give up. */
  | { readonly type: 'FAILED'; readonly error: ClusterError };

const eventTypes = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'] as const;
const healthyMilliseconds = 1000;

/** Lists, then follows changes for ever. Only the signal, or closing the client, makes it throw. */
export async function* listAndWatch(
  transport: Transport,
  resource: ApiResource,
  options: WatchOptions,
): AsyncGenerator<WatchEvent> {
  let resourceVersion: string | undefined;
  let failures = 0;
  for (;;) {
    let openedAt = Infinity;
    try {
      if (resourceVersion === undefined) {
        resourceVersion = yield* announceList(transport, resource, options);
      }
      openedAt = Date.now();
      for await (const event of watchOnce(transport, resource, resourceVersion, options)) {
        resourceVersion = event.object.metadata.resourceVersion;
        const { type } = event;
        const isGone = type === 'DELETED';
        if (type === 'BOOKMARK' || (!isGone && (await options.isKnown?.(event.object)))) continue;
        const object =
          options.fetchesNews && !isGone
            ? await fetchWhole(transport, resource, event.object, options)
            : event.object;
        if (object) yield { type, object: received(object, resource, options) };
      }
    } catch (error) {
      if (!(error instanceof ClusterError)) throw error;
      // After a failure the server may be another, restored from a backup: only a list is sure.
      resourceVersion = undefined;
      if (!hasProblem(error, 'expired')) yield { type: 'FAILED', error };
    }
    failures = Date.now() - openedAt >= healthyMilliseconds ? 0 : failures + 1;
    const longest = options.longestBackoffMilliseconds ?? 10_000;
    if (failures > 0) await transport.pause(backoff(failures, longest), options.signal);
  }
}

/** Gives nothing for an object that is gone, since the event of its deletion follows. */
async function fetchWhole(
  transport: Transport,
  resource: ApiResource,
  { metadata }: LiveObject,
  { signal }: WatchOptions,
): Promise<LiveObject | undefined> {
  const path = `${collectionPath(resource, metadata.namespace)}/${segment(metadata.name)}`;
  const request = { method: 'GET', path, signal } as const;
  const { body } = (await transport.request(request).catch(ignoring('not-found'))) ?? {};
  if (body === undefined || isLiveObject(body)) return body;
  throw badAnswerError(transport.server, 'an object');
}

/** Apart from the loop, so that the list can be freed while the watch goes on. */
async function* announceList(
  transport: Transport,
  resource: ApiResource,
  options: WatchOptions,
): AsyncGenerator<WatchEvent, string> {
  const { items, resourceVersion } = await listAll(transport, resource, options);
  yield { type: 'LISTED', items };
  return resourceVersion;
}

/**
 * Follows one connection. A quiet kind sends nothing, so silence alone proves no fault; but the
 * server ends a live connection on time, and one that outlasts that is dead.
 */
async function* watchOnce(
  transport: Transport,
  resource: ApiResource,
  resourceVersion: string,
  options: WatchOptions,
): AsyncGenerator<{ type: (typeof eventTypes)[number]; object: LiveObject }> {
  const { labelSelector, fieldSelector } = options;
  const timeoutSeconds = options.connectionSeconds ?? Math.round(60 + Math.random() * 30);
  const path = collectionPath(resource, options.namespace);
  const selection = { labelSelector, fieldSelector, resourceVersion };
  const query = { ...selection, watch: true, allowWatchBookmarks: true, timeoutSeconds };
  const isBrief = options.metadataOnly === true || options.fetchesNews === true;
  const accept = isBrief ? acceptOnly('PartialObjectMetadata') : undefined;
  const request = { ...options, method: 'GET', path, query, accept } as const;
  for await (const event of transport.stream(request, timeoutSeconds * 1100 + 2000)) {
    const object = valueAt(event, ['object']);
    const written = textAt(event, ['type']);
    if (written === 'ERROR') {
      const code = numberAt(object, ['code']) ?? 500;
      throw apiError({ server: transport.server, path, code, answer: object });
    }
    const type = eventTypes.find((known) => known === written);
    if (type === undefined || !isLiveObject(object)) {
      throw badAnswerError(transport.server, 'a watch event');
    }
    yield { type, object };
  }
}
