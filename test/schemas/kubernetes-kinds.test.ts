import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { withValue } from '../../packages/core/src/kubernetes/index.js';
import { formatPath, type Path, valueAt } from '../../packages/core/src/model/index.js';
import { check } from '../../packages/core/src/testing/index.js';
import { lacksCluster, requestedKubernetes } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';

const text = readFileSync(new URL('kubernetes-kinds.yaml', import.meta.url), 'utf8');
const seeds = parseAllDocuments(text).map((document) => document.toJS());

/** What a schema alone must catch, and then what takes a rule. */
const ofType = { number: 12345, list: ['a'], 'unknown field': { unheardOf: ['a'] } };
const ofValue = { absent: undefined, empty: '', word: 'No Such!', negative: -1 };

function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    return [here, ...pathsIn(child, here)];
  });
}

describe.skipIf(lacksCluster() || requestedKubernetes)("Kubernetes' own kinds", () => {
  const cluster = useCluster();

  async function collectionOf({ apiVersion, kind }: { apiVersion: string; kind: string }) {
    const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { resources } = (await cluster.request('GET', base)).body;
    const { name, namespaced } = resources.find((one: { kind: string }) => one.kind === kind);
    return `${base}${namespaced ? '/namespaces/default' : ''}/${name}?dryRun=All&fieldValidation=Strict`;
  }

  it('get an error only if a server refuses them, and always if it cannot decode them', async () => {
    const account = { metadata: { name: 'default' } };
    await cluster.request('POST', '/api/v1/namespaces/default/serviceaccounts', account);
    const [falseErrors, undecoded, missed] = [[], [], []] as string[][];
    let cases = 0;
    for (const seed of seeds) {
      const url = await collectionOf(seed);
      expect((await cluster.request('POST', url, seed)).body).toMatchObject({ kind: seed.kind });
      expect(check(JSON.stringify(seed), { complete: true })).toEqual([]);
      for (const path of pathsIn(seed).filter(([key]) => key !== 'kind' && key !== 'apiVersion')) {
        for (const [damage, value] of Object.entries({ ...ofType, ...ofValue })) {
          if (value === undefined && Array.isArray(valueAt(seed, path.slice(0, -1)))) continue;
          const object = withValue(seed, path, value);
          const { status } = await cluster.request('POST', url, object);
          const errors = check(JSON.stringify(object), { complete: true }).filter(
            ({ severity }) => severity === 'error',
          );
          const label = `${seed.kind} ${formatPath(path)} ${damage}`;
          cases++;
          if (status === 201 && errors.length > 0)
            falseErrors.push(`${label}: ${errors[0].message}`);
          if (status !== 201 && errors.length === 0)
            (status === 400 ? undecoded : missed).push(label);
        }
      }
    }
    console.log(`${cases} cases, of which ${missed.length} were refused by the server alone.`);
    expect({ falseErrors, undecoded }).toEqual({ falseErrors: [], undecoded: [] });
    expect(missed.length / cases).toBeLessThan(0.05);
  }, 300_000);
});
