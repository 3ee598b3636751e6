import { createHash } from 'node:crypto';
import { definitionsOf, findDefinition, type Release } from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';

/** What is put before both the toolkit and a manager. */
export interface Case {
  readonly name: string;
  /** NodePools without an API version, which exist before the case and which other cases share. */
  readonly pools: readonly Loose[];
  readonly objects: readonly Loose[];
  /** Replaces the first object, once that runs. */
  readonly edit?: Loose;
  /** It would see the NodePools of other cases, or collide with them. */
  readonly needsCluster?: boolean;
}

export const sharedPools = [
  { metadata: { name: 'east', labels: { tier: 'edge', zone: 'a' } }, spec: { type: 'Edge' } },
  {
    metadata: { name: 'west', labels: { tier: 'edge', zone: 'b' } },
    spec: { type: 'Edge', taints: [{ key: 'site', value: 'west', effect: 'NoSchedule' }] },
  },
  { metadata: { name: 'hub', labels: { tier: 'core' } }, spec: { type: 'Cloud' } },
];

export function releaseOfTag(tag: string): Release {
  return tag.slice(1).split('.').slice(0, 2).join('.') as Release;
}

export function digest(value: unknown, length: number): string {
  const hash = createHash('sha256').update(JSON.stringify(value)).digest();
  return hash.readUIntBE(0, 6).toString(36).padStart(length, '0').slice(-length);
}

/** Names a case by its content, so that a recording never answers for a changed input. */
export function idOf({ pools, objects, edit }: Case): string {
  return digest([pools, objects, edit], 8);
}

/** Two cases with the same content would share their namespace. */
export function distinct(cases: readonly Case[]): Case[] {
  return [...new Map(cases.map((each) => [idOf(each), each])).values()];
}

export function storedVersionOf(kind: string, release: Release): string {
  return definitionsOf(kind as never).find(({ stored }) => stored.includes(release))!.apiVersion;
}

export function poolFor(release: Release, pool: Loose): Loose {
  return { apiVersion: storedVersionOf('NodePool', release), kind: 'NodePool', ...pool };
}

export function isNamespaced({ apiVersion, kind }: Loose): boolean {
  return findDefinition(apiVersion, kind)?.namespaced ?? !/^(Node|Namespace|Cluster.*)$/.test(kind);
}

/** The case with its id in the name of each of its namespaces, and of what has no namespace. */
export function withOwnNames(given: Case): Case {
  const id = idOf(given);
  const namespaceOf = (object: Loose): string => object.metadata?.namespace ?? 'default';
  const namespaces = given.objects.map(namespaceOf);
  const names = given.objects
    .flatMap((object) => (isNamespaced(object) ? [] : object.metadata?.name))
    .filter(isPlainName);
  const rename = (_key: string, value: unknown) =>
    names.includes(value) ? `${value}-${id}` : value;
  const move = (written: Loose): Loose => {
    const object = names.length > 0 ? JSON.parse(JSON.stringify(written), rename) : written;
    if (!isNamespaced(object)) return object;
    const namespace = `${id}-${Math.max(namespaces.indexOf(namespaceOf(written)), 0)}`;
    return { ...object, metadata: { ...object.metadata, namespace } };
  };
  return { ...given, objects: given.objects.map(move), edit: given.edit && move(given.edit) };
}

/** Any other name is probably what a case is about. */
export function isPlainName(name: unknown): boolean {
  return typeof name === 'string' && /^[a-z][a-z0-9-]{0,30}$/.test(name);
}
