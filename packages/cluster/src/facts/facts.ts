import { analyseObject, type ObjectAnalysis } from '@yurt-toolkit/core/engine';
import {
  convert,
  edgexKeys,
  type EdgexSources,
  frameworkName,
  isFramework,
  type ScopeEntry,
} from '@yurt-toolkit/core/kinds';
import { contentOf, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, type Settings, textAt } from '@yurt-toolkit/core/model';
import { type Kind, type Resource, workloadKinds } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { withoutManagedFields } from '../api/objects.js';
import { ifReadable } from '../errors/errors.js';
import { deviceKinds } from '../target/selection.js';
import { newestServed } from '../target/served.js';
import { listVisible, listWidest } from './lists.js';
import { type Address, isUsableName, type LiveObjects } from './live-objects.js';

/** What a cluster adds to validation, in the form that the core takes. */
export interface Facts {
  readonly supplied: readonly ScopeEntry[];
  /** False if some kind in `unreadable` could hold what a rule looks for. */
  readonly complete: boolean;
  readonly previous: (resource: Resource) => Resource | undefined;
  readonly edgex: EdgexSources;
  /** The plural names of the kinds that RBAC hid. */
  readonly unreadable: readonly string[];
  /** Those of the kinds that RBAC hid in some namespaces, or in all. */
  readonly partial: readonly string[];
}

export interface FactsOptions {
  readonly settings: Settings;
  readonly live: LiveObjects;
  /** Adds the workload resources that the input's NodePools and PlatformAdmins may affect. */
  readonly withAffected?: boolean | undefined;
}

/** The kinds that decide what a pool runs. */
export const shapingKinds: readonly Kind[] = [...workloadKinds, 'YurtAppOverrider'];

/** The kinds, besides NodePool, that the rules for a kind look up. */
const lookedUp = new Map<string | undefined, readonly Kind[]>([
  ['YurtAppSet', ['YurtAppOverrider']],
  ['YurtAppDaemon', ['YurtAppOverrider']],
  ['YurtAppOverrider', ['YurtAppOverrider', ...workloadKinds]],
  ['YurtIngress', ['YurtIngress']],
  ['YurtStaticSet', ['YurtStaticSet']],
  ['PlatformAdmin', ['PlatformAdmin']],
  ['Node', ['Gateway']],
  ...deviceKinds.map((kind) => [kind, deviceKinds] as const),
]);

/** Reads what the input's objects refer to, and the resources that they would replace. */
export async function readFacts(
  client: ClusterClient,
  input: readonly ObjectAnalysis[],
  { settings, live, withAffected = false }: FactsOptions,
): Promise<Facts> {
  const newest = await newestServed(client);
  const listed = kindsToList(input, withAffected).flatMap((kind) => newest.get(kind) ?? []);
  const addressOf = ({ kind, metadata: { name, namespace } }: Resource): Address | undefined => {
    const resource = newest.get(kind);
    if (resource === undefined || !isUsableName(name)) return undefined;
    if (!resource.namespaced) return { resource, name };
    return isUsableName(namespace) ? { resource, namespace, name } : undefined;
  };
  const addresses = input.flatMap(({ resource }) => (resource && addressOf(resource)) ?? []);
  const namespaces = [...new Set(addresses.flatMap(({ namespace }) => namespace ?? []))];

  const edgex = edgexNamespaces(input, settings);
  const scaled = autoscalerNamespaces(input, settings.namespace);
  const sets = withAffected ? newest.get('YurtAppSet') : undefined;
  const ofEdgex = { labelSelector: edgexKeys.generateLabel, trim: withoutManagedFields };
  const unlisted = shapingKinds.filter((kind) => !listed.some((one) => one.kind === kind));

  const [lists, frameworks, componentSets, scaledSets] = await Promise.all([
    Promise.all(listed.map((kind) => listWidest(client, kind, namespaces))),
    readFrameworks(client, edgex),
    sets ? listVisible(client, [sets], edgex, ofEdgex) : [],
    readResources(client, unlisted, scaled, settings),
    live.load(addresses),
  ]);
  const stored = [...lists.flatMap(({ items }) => items ?? []), ...componentSets];
  const unreadable = lists.filter(({ items }) => !items).map(({ plural }) => plural);
  return {
    supplied: [...liveEntries(stored, settings), ...scaledSets],
    partial: lists.filter(({ isWhole }) => !isWhole).map(({ plural }) => plural),
    complete: unreadable.length === 0,
    unreadable,
    edgex: { frameworks },
    previous(resource) {
      const address = addressOf(resource);
      const stored = address && live.get(address);
      // What does not change cannot be an illegal update, and most objects of a large input do not.
      if (stored === undefined || deepEqual(contentOf(stored), contentOf(resource))) {
        return undefined;
      }
      const entry = liveEntry(stored, settings);
      return entry && convert(entry.resource, resource.apiVersion);
    },
  };
}

/** The stored resources of some kinds, as far as RBAC shows them. */
export async function readResources(
  client: ClusterClient,
  kinds: readonly Kind[],
  namespaces: readonly (string | undefined)[],
  settings: Settings,
): Promise<ScopeEntry[]> {
  const newest = await newestServed(client);
  const served = kinds.flatMap((kind) => newest.get(kind) ?? []);
  return liveEntries(await listVisible(client, served, namespaces), settings);
}

function kindsToList(input: readonly ObjectAnalysis[], withAffected: boolean): Kind[] {
  const kinds = new Set(input.map(({ value }) => textAt(value, ['kind'])));
  // An overrider looks up all that a NodePool can affect.
  if (withAffected && kinds.has('NodePool')) kinds.add('YurtAppOverrider');
  if (withAffected && input.some(({ value }) => isFramework(value))) kinds.add('PlatformAdmin');
  const referred = [...kinds].flatMap((kind) => lookedUp.get(kind) ?? []);
  return [...new Set<Kind>(['NodePool', ...referred])];
}

/** Those in which the input has a PlatformAdmin, or a framework. */
function edgexNamespaces(input: readonly ObjectAnalysis[], settings: Settings): string[] {
  const namespaces = input
    .filter(({ resource, value }) => resource?.kind === 'PlatformAdmin' || isFramework(value))
    .map(({ value }) => textAt(value, ['metadata', 'namespace']) ?? settings.namespace);
  return [...new Set(namespaces.filter(isUsableName))];
}

/** An autoscaler is often applied apart from the set whose workload it aims at. */
export function autoscalerNamespaces(
  input: readonly ObjectAnalysis[],
  fallback?: string,
): string[] {
  const namespaces = input
    .filter(({ value }) => textAt(value, ['kind']) === 'HorizontalPodAutoscaler')
    .map(({ value }) => textAt(value, ['metadata', 'namespace']) || fallback);
  return [...new Set(namespaces.filter(isUsableName))];
}

async function readFrameworks(
  client: ClusterClient,
  namespaces: readonly string[],
): Promise<LiveObject[]> {
  const frameworks = await Promise.all(
    namespaces.map((namespace) =>
      ifReadable(client.get(builtIn.configMaps, { namespace, name: frameworkName })),
    ),
  );
  return frameworks.filter((framework) => framework !== undefined);
}

/** Undefined for an object that is not OpenYurt's, or is too malformed to have a meaning. */
export function liveEntry(object: unknown, settings: Settings): ScopeEntry | undefined {
  const { resource, target } = analyseObject(object, settings);
  return resource && target && { resource, target };
}

export function liveEntries(objects: readonly unknown[], settings: Settings): ScopeEntry[] {
  return objects.flatMap((object) => liveEntry(object, settings) ?? []);
}
