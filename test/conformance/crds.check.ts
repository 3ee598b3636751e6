import { readdirSync, readFileSync } from 'node:fs';
import { definitions, type Release, releases } from '@yurt-toolkit/schemas';
import { loadAll } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { namesOf, scopeOf, versionOf } from '../../schemas/src/crds/crd.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the check reaches into any CRD
type Node = Record<string, any>;

const folder = new URL('../../../shared/third-party/crds/', import.meta.url);

/** All else in a CRD's names, versions, columns and schemas must agree. */
const notCompared = new Set([
  // Our words are our own.
  'description',
  'deprecationWarning',
  // Hints for server-side apply, which came and went with OpenYurt's generator. Only lists that
  // are maps or sets would restrict a value.
  'x-kubernetes-map-type: atomic',
  'x-kubernetes-list-type: atomic',
]);

/** Where we differ on purpose: the lines that only OpenYurt has, and those that only we have. */
const patchKeepsFields =
  'v1alpha1.schema.spec.topology.pools.items.patch.x-kubernetes-preserve-unknown-fields: true';
const intended: Record<string, { theirs?: string[]; ours?: string[] }> = {
  // 0.6 prunes every patch to {}, but rules must still be able to read it.
  '0.6 YurtAppSet': { ours: [patchKeepsFields] },
  '0.6 UnitedDeployment': { ours: [patchKeepsFields] },
  // No author writes a status.
  '1.5 PoolService': {
    theirs: ['v1alpha1.schema.status.loadBalancer.ingress.items.ports.items.protocol.default: TCP'],
  },
};

/** One line for each fact, so that two CRDs compare as sets. */
function facts(node: Node, path: string): string[] {
  return Object.entries(node).flatMap(([key, value]) => {
    if (notCompared.has(key) || notCompared.has(`${key}: ${value}`)) return [];
    if (key === 'properties') {
      return Object.entries<Node>(value).flatMap(([name, field]) =>
        facts(field, `${path}.${name}`),
      );
    }
    if (key === 'required') return value.map((name: string) => `${path}.${name} is required`);
    if (key === 'openAPIV3Schema') return facts(value, path);
    if (typeof value !== 'object') return [`${path}.${key}: ${value}`];
    return key === 'status' ? [`${path}.status`] : facts(value, `${path}.${key}`);
  });
}

/** A version that is listed but not served can hold no manifest. */
function factsOfCrd({ group, scope, names, versions }: Node): string[] {
  const served = (versions as Node[]).filter((version) => version.served || version.storage);
  return [
    ...facts({ group, scope, names }, 'spec'),
    ...served.flatMap((version) => facts(version, version.name)),
  ];
}

function ourCrd(release: Release, kind: string): Node {
  const served = definitions.filter((one) => one.kind === kind && one.served.includes(release));
  const first = served[0]!;
  const versions = served.map((definition) => ({
    ...versionOf(definition, release, {
      served: true,
      storage: definition.stored.includes(release),
    }),
    ...(definition.deprecated.includes(release) && { deprecated: true }),
  }));
  return { group: first.group, scope: scopeOf(first), names: namesOf(first, release), versions };
}

function theirCrds(release: Release): Node[] {
  return readdirSync(new URL(release, folder))
    .flatMap((file) => loadAll(readFileSync(new URL(`${release}/${file}`, folder), 'utf8')))
    .flatMap((document) => (document ? [(document as Node).spec] : []));
}

function differences(release: Release, crd: Node) {
  const theirs = factsOfCrd(crd);
  const ours = factsOfCrd(ourCrd(release, crd.names.kind));
  return {
    theirs: theirs.filter((fact) => !ours.includes(fact)),
    ours: ours.filter((fact) => !theirs.includes(fact)),
  };
}

it('knows every release whose CRDs are there', () => {
  const folders = readdirSync(folder, { withFileTypes: true }).filter((one) => one.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(releases);
});

describe.each(releases)("OpenYurt %s's CRDs", (release) => {
  const crds = theirCrds(release);

  it('are the kinds that we say it serves', () => {
    const ours = definitions.filter(({ served }) => served.includes(release));
    expect(new Set(ours.map(({ kind }) => kind))).toEqual(
      new Set(crds.map(({ names }) => names.kind)),
    );
  });

  it.each(crds.map((crd) => [crd.names.kind, crd]))('agree with our %s', (kind, crd) => {
    expect(differences(release, crd)).toEqual({
      theirs: [],
      ours: [],
      ...intended[`${release} ${kind}`],
    });
  });
});

describe('the comparison', () => {
  const original = theirCrds('1.7').find(({ names }) => names.kind === 'NodePool')!;
  const specOf = (crd: Node): Node => crd.versions[2].schema.openAPIV3Schema.properties.spec;

  it.each<[string, (crd: Node) => unknown]>([
    ['a field that we lack', (crd) => (specOf(crd).properties.zone = { type: 'string' })],
    ['a field that only we have', (crd) => delete specOf(crd).properties.hostNetwork],
    ['another type', (crd) => (specOf(crd).properties.hostNetwork.type = 'string')],
    ['another format', (crd) => (specOf(crd).properties.leaderReplicas.format = 'int64')],
    ['a requirement', (crd) => (specOf(crd).required = ['type'])],
    ['an enum', (crd) => (specOf(crd).properties.type.enum = ['Edge'])],
    ['a version that is not served', (crd) => (crd.versions[0].served = false)],
    ['another stored version', (crd) => (crd.versions[1].storage = true)],
    ['a missing subresource', (crd) => (crd.versions[2].subresources = {})],
    ['another scope', (crd) => (crd.scope = 'Namespaced')],
    ['another short name', (crd) => (crd.names.shortNames = ['pool'])],
    ['columns in another order', (crd) => crd.versions[2].additionalPrinterColumns.reverse()],
  ])('notices %s', (_, plant) => {
    const changed = structuredClone(original);
    plant(changed);
    expect(differences('1.7', changed)).not.toEqual({ theirs: [], ours: [] });
  });
});
