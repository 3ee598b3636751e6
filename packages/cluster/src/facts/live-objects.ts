import type { LiveObject } from '@yurt-toolkit/core/live';
import { type Group, groupBy } from '@yurt-toolkit/core/model';
import PQueue from 'p-queue';
import type { ClusterClient } from '../api/client.js';
import type { ApiResource } from '../api/objects.js';
import { hasProblem, ifReadable } from '../errors/errors.js';

/** An object's place in the API. The namespace is absent on a cluster-wide kind. */
export interface Address {
  readonly resource: ApiResource;
  readonly namespace?: string | undefined;
  readonly name: string;
}

export const concurrency = 16;

/** Above this many objects of one kind and namespace, one list is cheaper than reading each. */
const mostSingleReads = 20;

/** The stored forms of the objects that a command is about, each read once. */
export class LiveObjects {
  private readonly objects = new Map<string, LiveObject | undefined>();
  private readonly forbidden = new Set<string>();
  private readonly queue = new PQueue({ concurrency });

  constructor(private readonly client: ClusterClient) {}

  async load(addresses: readonly Address[]): Promise<void> {
    const unread = addresses.filter((address) => !this.objects.has(keyOf(address)));
    const groups = groupBy(unread, (address) => [keyOf({ ...address, name: '' })]);
    await Promise.all([...groups.values()].map((group) => this.loadGroup(group)));
  }

  /** Undefined if the object is absent, or may not be read. */
  get(address: Address): LiveObject | undefined {
    return this.objects.get(keyOf(address));
  }

  isForbidden(address: Address): boolean {
    return this.forbidden.has(keyOf(address));
  }

  private async loadGroup(group: Group<Address>): Promise<void> {
    const [{ resource, namespace }] = group;
    const list =
      group.length > mostSingleReads
        ? await ifReadable(this.client.list(resource, { namespace }))
        : undefined;
    if (list === undefined) {
      await this.queue.addAll(group.map((address) => () => this.loadOne(address)));
      return;
    }
    const byName = new Map(list.map((object) => [object.metadata.name, object]));
    for (const address of group) this.objects.set(keyOf(address), byName.get(address.name));
  }

  private async loadOne(address: Address): Promise<void> {
    const key = keyOf(address);
    this.objects.set(key, undefined);
    try {
      this.objects.set(key, await this.client.get(address.resource, address));
    } catch (error) {
      if (hasProblem(error, 'forbidden')) this.forbidden.add(key);
      else if (!hasProblem(error, 'not-served')) throw error;
    }
  }
}

export function isUsableName(name: string | undefined): name is string {
  return name !== undefined && !/^\.{0,2}$|[/%]/.test(name);
}

function keyOf({ resource, namespace = '', name }: Address): string {
  return `${resource.apiVersion}/${resource.plural}/${namespace}/${name}`;
}
