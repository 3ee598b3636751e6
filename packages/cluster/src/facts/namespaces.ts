// Reads what the rules of a namespace need: its limits, and the objects that pods refer to.
import type { ObjectAnalysis } from '@yurt-toolkit/core/engine';
import {
  type ClusterObjects,
  objectEntry,
  ownsObjects,
  planKind,
  planNameOf,
  qualifiedKind,
  type ScopeEntry,
} from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { getOrMake, groupBy, joinWords, quoteSome, textAt } from '@yurt-toolkit/core/model';
import { definitionsOf, type Resource } from '@yurt-toolkit/schemas';
import PQueue from 'p-queue';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { type ApiResource, withoutManagedFields } from '../api/objects.js';
import { hasProblem } from '../errors/errors.js';
import { autoscalerNamespaces } from './facts.js';
import { concurrency, isUsableName, LiveObjects } from './live-objects.js';

export interface NamespaceFacts {
  readonly cluster: ClusterObjects;
  /** A sentence that says what RBAC hid, if it hid anything. */
  readonly hidden: string | undefined;
}

/** A kind is read only where some template or patch has a field that could name one. */
const referred: readonly (readonly [ApiResource, RegExp])[] = [
  [builtIn.configMaps, /configMap/],
  [builtIn.secrets, /secret/i],
  [builtIn.serviceAccounts, /serviceAccount/],
  [builtIn.claims, /claimName|volumeClaimTemplate/],
  [builtIn.priorityClasses, /priorityClassName/],
  [builtIn.runtimeClasses, /runtimeClassName/],
  [builtIn.storageClasses, /volumeClaimTemplate/],
  [builtIn.volumes, /volumeClaimTemplate/],
];

/** What a quota has counted, and the classes that its scopes may depend on. */
const counted = [
  builtIn.pods,
  builtIn.claims,
  builtIn.deployments,
  builtIn.statefulSets,
  builtIn.priorityClasses,
];

/** It takes one request for each kind and namespace. `stored` are the cluster's own resources. */
export async function readNamespaces(
  client: ClusterClient,
  input: readonly ObjectAnalysis[],
  stored: readonly ScopeEntry[],
): Promise<NamespaceFacts> {
  const homeOf = (object: unknown): string =>
    textAt(object, ['metadata', 'namespace']) || client.namespace;
  const own = input.flatMap(({ resource }) => resource ?? []).filter(shapesPods);
  const others = stored.map(({ resource }) => resource).filter(shapesPods);
  const namespaces = [...new Set(own.map(homeOf))].filter(isUsableName);
  const resourcesIn = groupBy([...own, ...others], (resource) => [homeOf(resource)]);
  const quotas = input.filter(({ value }) => textAt(value, ['kind']) === builtIn.quotas.kind);
  const withNewQuota = new Set(quotas.map(({ value }) => homeOf(value)));

  const reader = new Reader(client);
  const readIn = async (namespace: string): Promise<void> => {
    const text = JSON.stringify(resourcesIn.get(namespace));
    const kinds = referred.filter(([, sign]) => sign.test(text)).map(([kind]) => kind);
    const list = (kind: ApiResource): Promise<number> => reader.list(kind, namespace);
    const [storedQuotas] = await Promise.all(
      [builtIn.quotas, builtIn.limitRanges, ...kinds].map(list),
    );
    if (storedQuotas || withNewQuota.has(namespace)) await Promise.all(counted.map(list));
  };
  const scaleTargets = autoscalerNamespaces(input, client.namespace).flatMap((namespace) =>
    [builtIn.deployments, builtIn.statefulSets].map((kind) => reader.list(kind, namespace)),
  );
  const parameters = parameterHomes(input, namespaces).map((namespace) =>
    reader.list(builtIn.configMaps, namespace),
  );
  const hasPlan = [...own, ...others].some((resource) => planNameOf(resource) !== undefined);
  const plans = hasPlan ? definitionsOf('RolloutPlan') : [];
  await Promise.all([
    reader.getNamespaces(namespaces),
    ...namespaces.map(readIn),
    ...scaleTargets,
    ...parameters,
    ...plans.map((plan) => reader.list(plan, namespaces[0] ?? client.namespace)),
  ]);
  return { cluster: reader, hidden: reader.describeHidden() };
}

/** Where the input's policies look for ConfigMaps, when they judge pods in these namespaces. */
function parameterHomes(input: readonly ObjectAnalysis[], namespaces: readonly string[]): string[] {
  const values = input.map(({ value }) => value);
  const policies = new Set(
    values
      .filter((value) => textAt(value, ['spec', 'paramKind', 'kind']) === builtIn.configMaps.kind)
      .flatMap((policy) => textAt(policy, ['metadata', 'name']) ?? []),
  );
  if (namespaces.length === 0) return [];
  return values
    .filter((value) => policies.has(textAt(value, ['spec', 'policyName']) ?? ''))
    .flatMap((binding) => textAt(binding, ['spec', 'paramRef', 'namespace']) || namespaces)
    .filter(isUsableName);
}

function shapesPods(resource: Resource): boolean {
  return ownsObjects(resource) || resource.kind === 'YurtAppOverrider';
}

class Reader implements ClusterObjects {
  readonly objects: unknown[] = [];
  private readonly lists = new Map<string, Promise<number>>();
  private readonly read = new Set<string>();
  private readonly hiddenKinds = new Set<string>();
  private readonly hiddenIn = new Set<string>();
  private readonly queue = new PQueue({ concurrency });

  constructor(private readonly client: ClusterClient) {}

  readonly hasRead = (kind: string, namespace = '', name = ''): boolean =>
    this.read.has(`${kind}/`) ||
    this.read.has(`${kind}/${kind === builtIn.namespaces.kind ? name : namespace}`);

  /** Gives the number of objects. */
  list(resource: ApiResource, home: string): Promise<number> {
    const namespace = resource.namespaced ? home : undefined;
    const kind = qualifiedKind(resource.apiVersion, resource.kind);
    const key = `${kind}/${namespace ?? ''}`;
    const read = async (): Promise<number> => {
      try {
        const objects = await this.client.list(resource, { namespace, trim });
        for (const object of objects) this.objects.push(object);
        this.read.add(key);
        return objects.length;
      } catch (error) {
        if (hasProblem(error, 'forbidden')) this.hide(resource, home);
        else if (!hasProblem(error, 'not-served')) throw error;
        else if (kind === planKind) this.read.add(key);
        return 0;
      }
    };
    return getOrMake(this.lists, key, () => this.queue.add(read));
  }

  /** By name, since a team may often get its own namespace, and seldom list them all. */
  async getNamespaces(names: readonly string[]): Promise<void> {
    const live = new LiveObjects(this.client);
    const addresses = names.map((name) => ({ resource: builtIn.namespaces, name }));
    await live.load(addresses);
    for (const address of addresses) {
      const namespace = live.get(address);
      if (namespace) this.objects.push(namespace);
      if (live.isForbidden(address)) this.hide(address.resource, address.name);
      else this.read.add(`${address.resource.kind}/${address.name}`);
    }
  }

  describeHidden(): string | undefined {
    if (this.hiddenKinds.size === 0) return undefined;
    const kinds = joinWords([...this.hiddenKinds].sort(), 'or');
    return `You may not read ${kinds}, so the pods in ${quoteSome([...this.hiddenIn].sort())} are not checked against the cluster's.`;
  }

  private hide({ plural }: ApiResource, namespace: string): void {
    this.hiddenKinds.add(plural);
    this.hiddenIn.add(namespace);
  }
}

/** The API gives a Secret's keys only with their values, which go as each page arrives. */
function trim(object: LiveObject): LiveObject {
  if (object.kind !== builtIn.secrets.kind) return withoutManagedFields(object);
  return objectEntry(object)?.value as unknown as LiveObject;
}
