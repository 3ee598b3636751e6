import { formatPointer, withValue } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { isList } from '@yurt-toolkit/core/model';
import { loadProfile, type Profile, type ProfileOptions } from '../connection/profile.js';
import {
  type CallOptions,
  type Request,
  Transport,
  type TransportOptions,
} from '../connection/transport.js';
import { hasProblem, ignoring } from '../errors/errors.js';
import { badAnswerError } from '../errors/network.js';
import { builtIn } from './built-in.js';
import { Discovery } from './discovery.js';
import { acceptOnly, listAll, type ListOptions } from './list.js';
import {
  type ApiResource,
  collectionPath,
  isLiveObject,
  type Manifest,
  type ObjectKey,
  segment,
} from './objects.js';
import { listAndWatch, type WatchEvent, type WatchOptions } from './watch.js';

/** Aborting `signal` closes the client. */
export type ClientOptions = ProfileOptions & TransportOptions;

export interface WriteOptions extends CallOptions {
  readonly fieldManager?: string | undefined;
  readonly dryRun?: boolean | undefined;
  readonly subresource?: 'status' | undefined;
  /** Only the `metadata` of the answer is wanted. */
  readonly metadataOnly?: boolean | undefined;
  readonly fieldValidation?: 'Strict' | 'Warn' | 'Ignore' | undefined;
}

export interface ApplyOptions extends WriteOptions {
  readonly fieldManager: string;
  /** Takes fields that other managers own, instead of failing with a conflict. */
  readonly force?: boolean | undefined;
}

export interface DeleteOptions extends CallOptions {
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string };
}

/** As Kubernetes' `PodLogOptions`. */
export interface LogQuery {
  readonly container: string;
  readonly follow?: boolean | undefined;
  readonly previous?: boolean | undefined;
  readonly timestamps?: boolean | undefined;
  readonly tailLines?: number | undefined;
  readonly sinceSeconds?: number | undefined;
}

export interface Applied {
  readonly object: LiveObject;
  readonly created: boolean;
}

const conflictAttempts = 8;

/** Reads the kubeconfig. Nothing is sent until the first call. */
export async function connect(options: ClientOptions = {}): Promise<ClusterClient> {
  const profile = await loadProfile(options);
  return new ClusterClient(profile, new Transport(profile, options));
}

/** Objects travel as plain JSON, unchanged. Every failure is a `ClusterError`. */
export class ClusterClient {
  readonly server: string;
  readonly context: string;
  /** From the options, else the context, else `default`. */
  readonly namespace: string;
  readonly inCluster: boolean;
  readonly discovery: Discovery;

  constructor(
    profile: Profile,
    private readonly transport: Transport,
  ) {
    this.server = transport.server;
    this.context = profile.context;
    this.namespace = profile.namespace;
    this.inCluster = profile.inCluster;
    this.discovery = new Discovery(transport);
  }

  /** Lets an exec plugin prompt before any request's time starts to run. */
  signIn(): Promise<void> {
    return this.transport.signIn();
  }

  /** Gives `undefined` if the object is absent. If its whole kind is, fails with `not-served`. */
  async get(
    resource: ApiResource,
    key: ObjectKey,
    options: CallOptions = {},
  ): Promise<LiveObject | undefined> {
    const request: Request = { ...options, method: 'GET', path: this.pathOf(resource, key) };
    return (await this.exchangeObject(request).catch(ignoring('not-found')))?.object;
  }

  async list(resource: ApiResource, options: ListOptions = {}): Promise<LiveObject[]> {
    return (await listAll(this.transport, resource, options)).items;
  }

  watch(resource: ApiResource, options: WatchOptions = {}): AsyncGenerator<WatchEvent> {
    return listAndWatch(this.transport, resource, options);
  }

  /** The log of one of a pod's containers, as its bytes come. */
  log(pod: ObjectKey, query: LogQuery, options: CallOptions = {}): AsyncGenerator<Buffer> {
    const path = this.pathOf(builtIn.pods, pod, 'log');
    return this.transport.download({ ...options, method: 'GET', path, query: { ...query } });
  }

  async create(
    resource: ApiResource,
    object: Manifest,
    options: WriteOptions = {},
  ): Promise<LiveObject> {
    const path = collectionPath(resource, this.namespaceOf(object.metadata));
    return (await this.write({ method: 'POST', path, body: object }, options)).object;
  }

  async replace(
    resource: ApiResource,
    object: Manifest,
    options: WriteOptions = {},
  ): Promise<LiveObject> {
    const path = this.pathOf(resource, object.metadata, options.subresource);
    return (await this.write({ method: 'PUT', path, body: object }, options)).object;
  }

  /** A list is a JSON patch, and a map is a JSON merge patch. */
  async patch(
    resource: ApiResource,
    key: ObjectKey,
    patch: unknown,
    options: WriteOptions = {},
  ): Promise<LiveObject> {
    const path = this.pathOf(resource, key, options.subresource);
    const contentType = `application/${isList(patch) ? 'json' : 'merge'}-patch+json`;
    return (await this.write({ method: 'PATCH', path, body: patch, contentType }, options)).object;
  }

  /** As `patch`, but it fails with a `conflict` if the object has changed since it was read. */
  amend(
    resource: ApiResource,
    { metadata }: LiveObject,
    patch: object,
    options: WriteOptions,
  ): Promise<LiveObject> {
    const path = ['metadata', 'resourceVersion'];
    const guarded = isList(patch)
      ? [{ op: 'replace', path: formatPointer(path), value: metadata.resourceVersion }, ...patch]
      : withValue(patch, path, metadata.resourceVersion);
    return this.patch(resource, metadata, guarded, options);
  }

  /** Makes a change, on a fresh copy whenever someone else was quicker, unless the object goes. */
  async withLatest<T>(
    resource: ApiResource,
    first: LiveObject,
    change: (object: LiveObject) => Promise<T>,
  ): Promise<T | undefined> {
    let object: LiveObject | undefined = first;
    for (let attempt = 1; object?.metadata.uid === first.metadata.uid; attempt++) {
      try {
        return await change(object);
      } catch (error) {
        if (attempt === conflictAttempts || !hasProblem(error, 'conflict', 'not-found'))
          throw error;
        object = await this.get(resource, first.metadata);
      }
    }
    return undefined;
  }

  /** Server-side apply. */
  apply(resource: ApiResource, object: Manifest, options: ApplyOptions): Promise<Applied> {
    const request: Request = {
      method: 'PATCH',
      path: this.pathOf(resource, object.metadata, options.subresource),
      query: { force: options.force ?? false },
      body: object,
      contentType: 'application/apply-patch+yaml',
      idempotent: true,
    };
    // An apply refuses unknown fields in every mode. The others only parse the body a second time,
    // to look for duplicate keys, which ours cannot have.
    return this.write(request, { fieldValidation: 'Ignore', ...options });
  }

  /** Gives false if the object was already gone. */
  async delete(
    resource: ApiResource,
    key: ObjectKey,
    options: DeleteOptions = {},
  ): Promise<boolean> {
    const { preconditions } = options;
    const propagationPolicy = 'Background';
    const body = { apiVersion: 'v1', kind: 'DeleteOptions', preconditions, propagationPolicy };
    const path = this.pathOf(resource, key);
    // Without a UID, a second attempt could delete a newer object of the same name.
    const idempotent = preconditions?.uid !== undefined;
    const answer = this.transport.request({ ...options, method: 'DELETE', path, body, idempotent });
    return (await answer.catch(ignoring('not-found'))) !== undefined;
  }

  /** Ends every call, watch and connection. */
  close(): void {
    this.transport.close();
  }

  private write(request: Request, options: WriteOptions): Promise<Applied> {
    const { fieldManager, fieldValidation } = options;
    const dryRun = options.dryRun ? 'All' : undefined;
    const query = { fieldManager, fieldValidation, dryRun, ...request.query };
    const idempotent = request.idempotent ?? options.dryRun;
    const accept = options.metadataOnly ? acceptOnly('PartialObjectMetadata') : undefined;
    return this.exchangeObject({ accept, ...options, ...request, query, idempotent });
  }

  private async exchangeObject(request: Request): Promise<Applied> {
    const { code, body } = await this.transport.request(request);
    if (!isLiveObject(body)) throw badAnswerError(this.server, 'an object');
    return { object: body, created: code === 201 };
  }

  private pathOf(resource: ApiResource, key: ObjectKey | undefined, subresource?: string): string {
    const path = `${collectionPath(resource, this.namespaceOf(key))}/${segment(key?.name ?? '')}`;
    return subresource === undefined ? path : `${path}/${subresource}`;
  }

  private namespaceOf(key: ObjectKey | undefined): string {
    return key?.namespace || this.namespace;
  }
}
