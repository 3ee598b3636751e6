import {
  definitions,
  definitionsOf,
  findDefinition,
  type Kind,
  type KindDefinition,
  type Release,
  releaseOf,
  releases,
} from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';

/** OpenYurt's kinds and versions that the cluster serves, each kind's newest version first. */
export async function servedDefinitions(client: ClusterClient): Promise<KindDefinition[]> {
  const groups = [...new Set(definitions.map(({ group }) => group))];
  const served = await Promise.all(groups.map((group) => client.discovery.resourcesOfGroup(group)));
  return served.flat().flatMap(({ apiVersion, kind }) => findDefinition(apiVersion, kind) ?? []);
}

/** The newest version is the stored one, and so can be read while a conversion webhook is down. */
export async function newestServed(client: ClusterClient): Promise<Map<Kind, KindDefinition>> {
  const served = await servedDefinitions(client);
  return new Map(served.reverse().map((definition) => [definition.kind, definition]));
}

/** The release whose CRDs are most like those served. Of several: `expected`, else the newest. */
export function likeliestRelease(
  served: readonly KindDefinition[],
  expected = '',
): Release | undefined {
  const theirs = served.filter((definition) => definition.served.length > 0);
  if (theirs.length === 0) return undefined;
  const versions = [...new Set(theirs.map(({ kind }) => kind))].flatMap(definitionsOf);
  const differences = releases.map(
    (release) =>
      versions.filter((version) => version.served.includes(release) !== served.includes(version))
        .length,
  );
  const fewest = Math.min(...differences);
  const likeliest = releases.filter((_, index) => differences[index] === fewest);
  return likeliest.find((release) => release === releaseOf(expected)) ?? likeliest.at(-1);
}

/** Only our CRDs serve the newest YurtAppSet alone. That shows even to those who may not read CRDs. */
export function servesOnlyNewestSets(served: readonly KindDefinition[]): boolean {
  const [only, ...others] = served.filter(({ kind }) => kind === 'YurtAppSet');
  return others.length === 0 && only === definitionsOf('YurtAppSet').at(-1);
}
