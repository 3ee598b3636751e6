// The objects of other kinds than OpenYurt's, as a scope holds them.
import { groupBy, isObject, mapAt, memoize, type Place, textAt } from '../../model/index.js';

export interface ObjectEntry {
  /** `ConfigMap` for a kind of Kubernetes' own, and `Certificate.cert-manager.io` for any other. */
  readonly kind: string;
  readonly name: string;
  /** Absent if the kind has none, or neither the object nor the settings name one. */
  readonly namespace: string | undefined;
  /** Unchecked, so read it with `textAt` and its like. A Secret has its keys, but no values. */
  readonly value: Readonly<Record<string, unknown>>;
  /** Absent on an object that was read from a cluster. */
  readonly place?: Place | undefined;
}

/** What was read from a cluster. */
export interface ClusterObjects {
  /** Each with its `apiVersion` and `kind`. */
  readonly objects: readonly unknown[];
  /**
   * Whether `objects` has all that the cluster has of a kind: in one namespace, or of one name, if
   * those are given. False for what RBAC hid, and for what nobody asked for.
   */
  readonly hasRead: (kind: string, namespace?: string, name?: string) => boolean;
}

const clusterScoped = new Set([
  ...['Namespace', 'Node', 'PersistentVolume', 'PriorityClass', 'RuntimeClass', 'StorageClass'],
  ...['ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
  'RolloutPlan.rollouts.yurt-toolkit',
]);

/** Known only for the kinds that rules look up. */
export function isClusterScoped(kind: string): boolean {
  return clusterScoped.has(kind);
}

/** What a scope calls the kind of an object. */
export function qualifiedKind(apiVersion: string, kind: string): string {
  const group = apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
  return group.includes('.') && !group.endsWith('.k8s.io') ? `${kind}.${group}` : kind;
}

/** Undefined for a value that lacks a type or a name. */
export function objectEntry(
  value: unknown,
  place?: Place,
  defaultNamespace?: string,
): ObjectEntry | undefined {
  const apiVersion = textAt(value, ['apiVersion']);
  const written = textAt(value, ['kind']);
  const name = textAt(value, ['metadata', 'name']);
  if (!isObject(value) || !apiVersion || !written || !name) return undefined;
  const kind = qualifiedKind(apiVersion, written);
  const home = textAt(value, ['metadata', 'namespace']) || defaultNamespace;
  const namespace = isClusterScoped(kind) ? undefined : home;
  return { kind, name, namespace, value: kind === 'Secret' ? keysOnly(value) : value, place };
}

/** The annotations go too, since kubectl keeps a copy of the values in one. */
function keysOnly(secret: Record<string, unknown>): Record<string, unknown> {
  const { apiVersion, kind, type } = secret;
  const { name, namespace, labels } = mapAt(secret, ['metadata']);
  const keys = ['data', 'stringData'].flatMap((field) => Object.keys(mapAt(secret, [field])));
  const data = Object.fromEntries(keys.map((key) => [key, '']));
  return { apiVersion, kind, metadata: { name, namespace, labels }, type, data };
}

interface OfKind {
  readonly all: readonly ObjectEntry[];
  readonly byName: ReadonlyMap<string, readonly ObjectEntry[]>;
  readonly byNamespace: ReadonlyMap<string, readonly ObjectEntry[]>;
}

export const noObjects: readonly ObjectEntry[] = [];

/** Finds objects, and loads those of a kind only when it is first asked for them. */
export class ObjectIndex {
  private readonly kinds = new Map<string, OfKind>();

  /** Of two entries for one object the later counts. */
  constructor(private readonly load: (kind: string) => readonly ObjectEntry[]) {}

  all(kind: string, namespace?: string): readonly ObjectEntry[] {
    const { all, byNamespace } = this.ofKind(kind);
    return namespace === undefined ? all : (byNamespace.get(namespace) ?? noObjects);
  }

  find(kind: string, name: string, namespace?: string): ObjectEntry | undefined {
    const named = this.ofKind(kind).byName.get(name);
    return named?.findLast((entry) => namespace === undefined || homeOf(entry) === namespace);
  }

  private ofKind(kind: string): OfKind {
    const known = this.kinds.get(kind);
    if (known) return known;
    const all = latestOfEach(this.load(kind));
    const byName = groupBy(all, ({ name }) => [name]);
    const loaded = { all, byName, byNamespace: groupBy(all, (entry) => [homeOf(entry)]) };
    this.kinds.set(kind, loaded);
    return loaded;
  }
}

/** Remembered, because every environment of a run meets the same cluster. */
export const indexOfCluster = memoize((cluster: ClusterObjects): ObjectIndex => {
  const entries = cluster.objects.flatMap((object) => objectEntry(object) ?? []);
  const byKind = groupBy(entries, ({ kind }) => [kind]);
  return new ObjectIndex((kind) => byKind.get(kind) ?? noObjects);
});

export function latestOfEach(entries: readonly ObjectEntry[]): readonly ObjectEntry[] {
  if (entries.length === 0) return noObjects;
  return [...new Map(entries.map((entry) => [addressOf(entry), entry])).values()];
}

/** Tells the objects of one kind apart. */
export function addressOf(entry: ObjectEntry): string {
  return `${homeOf(entry)}/${entry.name}`;
}

function homeOf({ namespace }: ObjectEntry): string {
  return namespace ?? 'default';
}
