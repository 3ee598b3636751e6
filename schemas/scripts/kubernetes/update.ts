// Rewrites schemas/kubernetes/ from real API servers: `npm run update:kubernetes`.
import { writeFileSync } from 'node:fs';
import type { FieldRecord } from '../../src/kubernetes.js';
import type { KubernetesMinor, Range } from '../../src/releases/versions.js';
import { collectTypes, type ServerTypes, type Sighting, typeNameOf } from './collect.js';
import { kindDefinitions, servedKinds } from './kinds.js';
import { formatDefinitions, mergingOnly } from './merging.js';
import { definitionsFrom, type OpenApiDefinitions, serverVersions } from './servers.js';

const minors = serverVersions.map((version) => Number(version.split('.')[1]));

/** Kubernetes 1.28.9's published schema lacks these, so OpenYurt 1.5, which is built on it, drops them. */
const newIn29 = new Set([
  'LifecycleHandler.sleep',
  'LoadBalancerIngress.ipMode',
  'PersistentVolumeClaimSpec.volumeAttributesClassName',
  'PersistentVolumeClaimStatus.currentVolumeAttributesClassName',
  'PersistentVolumeClaimStatus.modifyVolumeStatus',
  'PersistentVolumeSpec.volumeAttributesClassName',
  'PodAffinityTerm.matchLabelKeys',
  'PodAffinityTerm.mismatchLabelKeys',
  'VolumeProjection.clusterTrustBundle',
]);

/** Versions that have no server get a field if either neighbour has it. */
function widenedRange(present: boolean[], within: boolean[]): Range<KubernetesMinor> {
  const [first, last] = [present.indexOf(true), present.lastIndexOf(true)];
  const [before, after] = [minors[first - 1], minors[last + 1]];
  return {
    ...(before !== undefined && first > within.indexOf(true) && { since: before + 1 }),
    ...(after !== undefined && last < within.lastIndexOf(true) && { until: after - 1 }),
  };
}

/** Versions that have no server require a field only if both neighbours do. */
function requirement(sightings: (Sighting | undefined)[]): FieldRecord['required'] {
  const required = sightings.map((sighting) => sighting?.required);
  if (!required.includes(true)) return undefined;
  if (!required.includes(false)) return true;
  const [first, last] = [required.indexOf(true), required.lastIndexOf(true)];
  return {
    ...(required.indexOf(false) < first && { since: minors[first] }),
    ...(required.lastIndexOf(false) > last && { until: minors[last] }),
  };
}

function recordOf(servers: ServerTypes[], type: string, field: string): Partial<FieldRecord> {
  const sightings = servers.map((server) => server.get(type)?.get(field));
  const hasField = sightings.map(Boolean);
  const hasType = servers.map((server) => server.has(type));
  return {
    ...sightings.findLast(Boolean),
    required: requirement(sightings),
    ...widenedRange(hasField, hasType),
    ...(newIn29.has(`${type}.${field}`) && { since: 29 }),
  };
}

function sortedNames(maps: (ReadonlyMap<string, unknown> | undefined)[]): string[] {
  return [...new Set(maps.flatMap((map) => [...(map?.keys() ?? [])]))].sort();
}

/** One field a line, so that a new version's changes read well in a diff. */
function formatType(servers: ServerTypes[], type: string): string {
  const lines = sortedNames(servers.map((server) => server.get(type))).map(
    (field) => `    "${field}": ${JSON.stringify(recordOf(servers, type, field))}`,
  );
  return `  "${type}": {\n${lines.join(',\n')}\n  }`;
}

const newestFirst: ServerTypes[] = [];
for (const version of serverVersions.toReversed()) {
  newestFirst.push(collectTypes(await definitionsFrom(version), newestFirst));
}
const servers = newestFirst.toReversed();
const types = sortedNames(servers).map((type) => formatType(servers, type));
writeFileSync(
  new URL('../../kubernetes/types.json', import.meta.url),
  `{\n${types.join(',\n')}\n}\n`,
);
console.log(`Wrote ${types.length} types from ${servers.length} servers.`);

const served: Map<string, string>[] = [];
for (const version of serverVersions) served.push(servedKinds(await definitionsFrom(version)));
const kinds = sortedNames(served).map((key) => {
  const definition = served.map((server) => server.get(key)).findLast(Boolean) ?? '';
  const isServed = served.map((server) => server.has(key));
  const record = {
    type: kindDefinitions.includes(definition) ? typeNameOf(definition) : undefined,
    ...widenedRange(
      isServed,
      isServed.map(() => true),
    ),
  };
  return [key, record] as const;
});
writeFileSync(
  new URL('../../kubernetes/kinds.json', import.meta.url),
  `${formatDefinitions(Object.fromEntries(kinds))}\n`,
);

// kustomize has the kinds of 1.21 built in, some of which newer servers have dropped.
const everyDefinition: OpenApiDefinitions = {};
for (const version of ['1.21.2', ...serverVersions.slice(-1)]) {
  Object.assign(everyDefinition, await definitionsFrom(version));
}
writeFileSync(
  new URL('../../kubernetes/merging.json', import.meta.url),
  `${formatDefinitions(mergingOnly(everyDefinition))}\n`,
);
