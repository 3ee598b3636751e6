import assert from 'node:assert/strict';
import { matchesSelector, parseSelector } from '@yurt-toolkit/core/kubernetes';
import fc from 'fast-check';
import { betaSet, deployments } from '../../../packages/core/src/testing/workloads.js';
import type { Loose } from '../../oracle/seeds.js';
import type { FuzzTarget } from '../fuzzer.js';
import { errorsIn, jsonOf } from '../validation.js';

const oneOf = (usual: string[], odd: string[]) =>
  fc.oneof({ arbitrary: fc.constantFrom(...usual), weight: 12 }, fc.constantFrom(...odd));
const keys = oneOf(['a', 'x.io/b', 'constructor'], ['', 'in', '__proto__', 'a/b/c', 'é', 'A_']);
const values = oneOf(['1', '2', 'in', ''], ['-', 'a b', 'toString', 'x'.repeat(64), '(']);
const spaces = fc.constantFrom('', '', ' ', '\t');

const labelSets: Record<string, string>[] = [
  {},
  { a: '1' },
  { a: '', 'x.io/b': '2' },
  { a: '2', 'x.io/b': 'in', constructor: '1' },
];

const joined = (...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((texts) => texts.join(''));
const lists = fc.array(joined(spaces, values), { maxLength: 3 }).map((all) => `(${all.join()})`);
const terms = fc.oneof(
  joined(fc.constantFrom('', '!'), spaces, keys),
  joined(keys, spaces, fc.constantFrom('=', '==', '!=', '<', '>'), spaces, values),
  joined(keys, fc.constantFrom(' in', ' notin'), spaces, lists),
);
const notations = fc
  .tuple(fc.array(terms, { maxLength: 3 }), fc.nat(), oneOf([''], [...',()!= \n\u00a0']))
  .map(([all, at, typed]) => [...all.join()].toSpliced(at % 30, 0, typed).join(''));

const maps = fc.array(fc.tuple(keys, values), { maxLength: 2 }).map(Object.fromEntries);
const expressions = fc.oneof(
  fc.record({
    key: keys,
    operator: oneOf(['In', 'NotIn'], ['in', 'Gt', 'Exists', '']),
    values: fc.array(values, { maxLength: 3 }),
  }),
  fc.record({ key: keys, operator: oneOf(['Exists', 'DoesNotExist'], ['In', 'constructor']) }),
);
const structures = fc.record(
  { matchLabels: maps, matchExpressions: fc.array(expressions, { maxLength: 2 }) },
  { requiredKeys: [] },
);

const configMaps = '/api/v1/namespaces/kube-public/configmaps';

export const selectors: FuzzTarget = async (getCluster) => {
  const cluster = await getCluster();
  for (const [index, labels] of labelSets.entries()) {
    await cluster.request('POST', configMaps, { metadata: { name: `set-${index}`, labels } });
  }

  /** kubectl's notation selects what the server selects with it. */
  async function checkNotation(text: string): Promise<string> {
    const selector = parseSelector(text);
    const query = `labelSelector=${encodeURIComponent(text)}`;
    const { status, body } = await cluster.request('GET', `${configMaps}?${query}`);
    assert.equal(selector !== undefined, status === 200, body.message ?? 'The server reads it.');
    if (selector === undefined) return 'malformed notation';
    const theirs = body.items
      .filter(({ metadata }: Loose) => metadata.name.startsWith('set-'))
      .map(({ metadata }: Loose) => metadata.labels ?? {});
    assert.deepEqual(
      labelSets.filter((labels) => matchesSelector(selector, labels)),
      theirs,
    );
    return 'notation that selects the same';
  }

  /** The server takes a Deployment only if its selector is valid and matches its pods. */
  async function checkStructure(written: Loose, labels: object): Promise<string> {
    const selector = { ...written, matchLabels: { app: 'web', ...written.matchLabels } };
    const { spec } = deployments({}, { selector }).deploymentTemplate;
    spec.template.metadata.labels = { ...selector.matchLabels, ...labels };
    const { status, body } = await cluster.request(
      'POST',
      '/apis/apps/v1/namespaces/default/deployments?dryRun=All',
      { metadata: { name: 'web' }, spec },
    );
    const set = betaSet({ template: { deploymentTemplate: { spec } } });
    const [error] = errorsIn(jsonOf([set]), { openyurtVersion: 'embedded' });
    assert.equal(error === undefined, status === 201, body.message ?? error?.message);
    return error ? 'refused structure' : 'accepted structure';
  }

  return {
    cases: fc.oneof(notations, fc.tuple(structures, fc.constantFrom(...labelSets))),
    casesPerSeed: 200,
    check: (input: string | [object, object]) =>
      typeof input === 'string' ? checkNotation(input) : checkStructure(...input),
  };
};
