import { definitionsOf, isClean } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deepEqual } from '../model/index.js';
import { arbitraryResources, deepFreeze } from '../testing/arbitrary-resources.js';
import { conversionAnnotation, convert, convertObject } from './index.js';

const runs = { seed: 1, numRuns: 100 };
const embedded = { openyurt: 'embedded', kubernetes: 34 } as const;
const kinds = ['NodePool', 'Gateway', 'PlatformAdmin', 'YurtAppSet'] as const;
const overTheWire = (value) => deepFreeze(JSON.parse(JSON.stringify(value)));

function expectSame(actual, expected) {
  if (!deepEqual(actual, expected)) expect(actual).toStrictEqual(expected);
}

describe.each(kinds.flatMap(definitionsOf))('$kind $version', (definition) => {
  const { kind, apiVersion } = definition;
  const siblings = definitionsOf(kind);
  const versions = fc.constantFrom(...siblings.map((sibling) => sibling.apiVersion));
  const walks = fc.array(versions, { minLength: 1, maxLength: 4 });
  const resources = arbitraryResources(definition, embedded);

  it('comes back unchanged from any walk through its versions', () => {
    const property = fc.property(resources, walks, (resource, walk) => {
      const visited = [...walk, apiVersion].reduce(
        (object, version) => overTheWire(convert(object, version)),
        deepFreeze(resource),
      );
      expectSame(visited, resource);
    });
    fc.assert(property, runs);
  });

  it('fits the schema of each other version, so that the server prunes nothing', () => {
    const property = fc.property(resources, fc.constantFrom(...siblings), (resource, sibling) => {
      expect(isClean(sibling, overTheWire(convert(resource, sibling.apiVersion)), embedded)).toBe(
        true,
      );
    });
    fc.assert(property, runs);
  });

  it('keeps any edit that was made in another version', () => {
    const edits = fc
      .constantFrom(...siblings.filter((sibling) => sibling !== definition))
      .chain((sibling) => arbitraryResources(sibling, embedded));
    const property = fc.property(resources, edits, (resource, edit) => {
      const edited = overTheWire({ ...convert(resource, edit.apiVersion), spec: edit.spec });
      const reread = convert(overTheWire(convert(edited, apiVersion)), edit.apiVersion);
      expectSame(reread.spec, edited.spec);
    });
    fc.assert(property, runs);
  });

  it('carries unknown and ill-typed fields along', () => {
    const names = fc.constantFrom(
      ...['spec', 'topology', 'pools', 'workload', 'workloadTemplate', 'deploymentTemplate'],
      ...['legacy', 'selector', 'endpoints', 'nodeName', 'nodepools', 'poolName', 'hostNetwork'],
      ...['workloadTweaks', 'activeEndpoint', 'replicas', 'unknown', '__proto__'],
    );
    const { odd } = fc.letrec((tie) => ({
      odd: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom(null, '', 'a', 0, true),
        fc.array(tie('odd'), { maxLength: 2 }),
        { weight: 4, arbitrary: tie('map') },
      ),
      map: fc.array(fc.tuple(names, tie('odd')), { maxLength: 3 }).map(Object.fromEntries),
    }));
    const property = fc.property(odd, odd, versions, (spec, status, version) => {
      const object = deepFreeze({ apiVersion, kind, metadata: { name: 'a' }, spec, status });
      expectSame(convertObject(overTheWire(convertObject(object, version)), apiVersion), object);
    });
    fc.assert(property, { ...runs, numRuns: 300 });
  });

  it('survives a forged annotation, which cannot reach its identity', () => {
    const forged = [{ path: ['metadata', 'name'], value: 'b', unedited: '' }, { path: [] }, null];
    for (const sibling of siblings) {
      const cargo = JSON.stringify({ format: 1, versions: { [sibling.apiVersion]: forged } });
      for (const text of [cargo, '{', 'null', '{"format":2}']) {
        const metadata = { name: 'a', annotations: { [conversionAnnotation]: text } };
        expect(convertObject({ apiVersion, kind, metadata }, sibling.apiVersion)).toMatchObject({
          kind,
          metadata: { name: 'a' },
        });
      }
    }
  });
});
