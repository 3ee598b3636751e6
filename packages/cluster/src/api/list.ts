import type { LiveObject } from '@yurt-toolkit/core/live';
import { isList, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { CallOptions, Transport } from '../connection/transport.js';
import { hasProblem } from '../errors/errors.js';
import { badAnswerError } from '../errors/network.js';
import { type ApiResource, collectionPath, isLiveObject } from './objects.js';

export interface ListOptions extends CallOptions {
  /** All namespaces by default. */
  readonly namespace?: string | undefined;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
  readonly metadataOnly?: boolean | undefined;
  /** Runs on each object as it arrives, so that a large list need never be held whole. */
  readonly trim?: ((object: LiveObject) => LiveObject) | undefined;
  readonly pageSize?: number | undefined;
}

interface ObjectList {
  readonly items: LiveObject[];
  /** Where a watch goes on from. */
  readonly resourceVersion: string;
}

const defaultPageSize = 500;
const restarts = 2;

/** Gives every object or fails: callers delete what a list lacks. */
export async function listAll(
  transport: Transport,
  resource: ApiResource,
  options: ListOptions,
): Promise<ObjectList> {
  for (let restart = 0; ; restart++) {
    try {
      return await listPages(transport, resource, options);
    } catch (error) {
      // The snapshot was compacted between two pages, so the pages read so far are of no use.
      if (restart === restarts || !hasProblem(error, 'expired')) throw error;
    }
  }
}

async function listPages(
  transport: Transport,
  resource: ApiResource,
  options: ListOptions,
): Promise<ObjectList> {
  const { labelSelector, fieldSelector, pageSize: limit = defaultPageSize } = options;
  const items: LiveObject[] = [];
  let token: string | undefined;
  for (;;) {
    const { body } = await transport.request({
      ...options,
      method: 'GET',
      path: collectionPath(resource, options.namespace),
      query: { labelSelector, fieldSelector, limit, continue: token },
      accept: options.metadataOnly ? acceptOnly('PartialObjectMetadataList') : undefined,
    });
    const page = valueAt(body, ['items']);
    const resourceVersion = textAt(body, ['metadata', 'resourceVersion']);
    // An empty list of metadata has `items: null`.
    const objects = page === null ? [] : page;
    if (!isList(objects) || !objects.every(isLiveObject) || resourceVersion === undefined) {
      throw badAnswerError(transport.server, `a list of ${resource.plural}`);
    }
    for (const object of objects) items.push(received(object, resource, options));
    token = textAt(body, ['metadata', 'continue']);
    if (!token) return { items, resourceVersion };
  }
}

export function acceptOnly(kind: string): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;
}

/** Listed items of Kubernetes' own kinds come without their kind, and metadata with another. */
export function received(
  object: LiveObject,
  { apiVersion, kind }: ApiResource,
  { trim }: ListOptions,
): LiveObject {
  const typed = Object.assign(object, { apiVersion, kind });
  return trim ? trim(typed) : typed;
}
