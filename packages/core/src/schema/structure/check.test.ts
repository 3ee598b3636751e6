import { findDefinition, isClean, kubernetesShape, type Target } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatPath, isList, valueAt } from '../../model/index.js';
import { check, fixed, problems } from '../../testing/index.js';
import { pathsIn } from '../../testing/paths.js';
import { readDocument } from '../../yaml/index.js';
import { manifests } from '../indentation/testing/manifests.js';
import { checkStructure } from './check.js';
import { dropUnknownFields } from './drop.js';

const target: Target = { openyurt: '1.7', kubernetes: 34 };
const deployment = kubernetesShape('Deployment');
const nodePool = findDefinition('apps.openyurt.io/v1beta2', 'NodePool')!;
const containerPath = ['spec', 'template', 'spec', 'containers', 0];

const withContainer = (container: unknown) => ({
  spec: { template: { spec: { containers: [container] } } },
});
const checkContainer = (container: unknown) =>
  checkStructure(withContainer(container), deployment, target);

function checkPool(spec: unknown, metadata: unknown = { name: 'a' }) {
  const pool = { apiVersion: nodePool.apiVersion, kind: 'NodePool', metadata, spec };
  return checkStructure(pool, nodePool.shape, target, nodePool);
}

function appSetWith(from: string, to: string): string {
  expect(manifests.appSet).toContain(from);
  return manifests.appSet.replace(from, to);
}

test.each([
  ['type:Edge', true],
  [{ labels: 'site:shop' }, true],
  [{ labels: 'https://example.com' }, false],
  ['nginx:1.28', false],
])('in %j, a colon lacks its space: %s', (spec, lacksSpace) => {
  const [finding] = checkPool(spec).findings;
  expect(finding!.message.includes('Put a space after the colon')).toBe(lacksSpace);
});

describe('an unknown field', () => {
  test.each([
    [{ Image: 'a' }, 'Did you mean "image"?', true],
    [{ image_pull_policy: 'Always' }, 'Did you mean "imagePullPolicy"?', true],
    [{ envs: [{ name: 'A' }] }, 'Did you mean "env"?', true],
    [{ cmd: ['a'] }, 'Did you mean "command"?', false],
    [{ pullPolicy: 'Always' }, 'Did you mean "imagePullPolicy"?', false],
    [{ port: 80 }, 'Did you mean "ports"?', false],
    [{ image: 'a', imagee: 'b' }, 'Merge it into "image", or remove it.', false],
    [{ nodeSelector: { a: 'b' } }, 'Move it under spec.template.spec.', false],
    [{ limits: { cpu: 1 } }, 'Move it under spec.template.spec.containers[0].resources.', false],
    [{ constructor: 1 }, 'Remove it, or correct its name.', false],
  ])('%j is told: %s', (container, advice, isRepaired) => {
    const { findings } = checkContainer(container);
    expect(findings).toHaveLength(1);
    expect(findings[0]!.message).toContain(advice);
    expect(findings[0]!.repair !== undefined).toBe(isRepaired);
  });

  test('is read as the field it stands for, and paths lead back to it', () => {
    const { value, sound, writtenPath } = checkContainer({ Ports: { containerPort: 80 } });
    expect(sound).toBe(true);
    expect(value).toEqual(withContainer({ ports: [{ containerPort: 80 }] }));
    const written = writtenPath([...containerPath, 'ports', 0, 'containerPort']);
    expect(written).toEqual([...containerPath, 'Ports', 'containerPort']);
  });

  test('does not also leave the required field missing', () => {
    const { findings } = checkPool({ taints: [{ name: 'a', effect: 'NoSchedule' }] });
    expect(findings.map(({ rule }) => rule)).toEqual(['unknown-field']);
  });

  test('keeps rules quiet when it was all that its object held', () => {
    const text = appSetWith('deploymentTemplate', 'daemonSetTemplate');
    expect(problems(text)).toEqual(['20 error unknown-field']);
  });

  test('is dropped, never renamed, for a lenient reader', () => {
    const value = withContainer({ name: 'a', Image: 'b', args: [null], env: null });
    const kept = withContainer({ name: 'a', args: [''] });
    expect(dropUnknownFields(value, deployment, target)).toEqual(kept);
  });
});

test('the fields of another API version give one finding, at apiVersion', () => {
  const text = manifests.olderAppSet.replace('v1alpha1', 'v1beta1');
  expect(problems(text)).toEqual(['1 error api-version-mismatch']);
});

describe('a value of the wrong type', () => {
  test.each([
    ['yes', 'kubectl reads yes as the boolean true'],
    ['0644', 'kubectl reads 0644 as octal for the number 420'],
    ['1e3', 'kubectl reads 1e3 as the number 1000'],
    ['8080', 'kubectl reads 8080 as a number'],
  ])('%s is quoted as it was typed', (typed, reading) => {
    const text = appSetWith('tier: edge', `tier: ${typed}`);
    expect(check(text).find(({ line }) => line === 9)?.message).toContain(reading);
    expect(fixed(text)).toBe(appSetWith('tier: edge', `tier: "${typed}"`));
  });

  test.each([
    [{ stdin: 'true' }, { stdin: true }],
    [{ ports: [{ containerPort: '80' }] }, { ports: [{ containerPort: 80 }] }],
    [{ command: 'serve' }, { command: ['serve'] }],
  ])('%j is cured', (written, meant) => {
    const { findings, value, sound } = checkContainer(written);
    expect(findings).toMatchObject([{ rule: 'wrong-type', repair: {} }]);
    expect({ value, sound }).toEqual({ value: withContainer(meant), sound: true });
  });

  test.each([
    { command: 'sleep 60' },
    { env: { MODE: 'fast' } },
    { ports: [{ containerPort: '080' }] },
    { ports: [{ containerPort: 80.5 }] },
    { ports: [{ containerPort: 2 ** 31 }] },
    { image: { a: null } },
  ])('%j has no single cure', (written) => {
    const { findings, sound } = checkContainer(written);
    expect(findings).toHaveLength(1);
    expect(findings[0]!.repair).toBeUndefined();
    expect(sound).toBe(false);
  });
});

describe('a null', () => {
  test('is pruned from the fields and maps that a CRD describes', () => {
    const { findings, value } = checkPool({ hostNetwork: null, labels: { a: null } });
    expect(findings).toEqual([]);
    expect(valueAt(value, ['spec'])).toEqual({ labels: {} });
  });

  test('is refused in their lists, and for a required field', () => {
    const paths = checkPool({ taints: [null] }, null).findings.map(({ path }) => formatPath(path));
    expect(paths).toEqual(['spec.taints[0]', 'metadata']);
  });

  test('is a zero value in the lists and maps that Go decodes', () => {
    const { findings, value } = checkContainer({
      args: [null],
      resources: { limits: { a: null } },
    });
    expect(findings).toEqual([]);
    expect(value).toEqual(withContainer({ args: [''], resources: { limits: { a: '0' } } }));
  });
});

test.each([manifests.appSet, manifests.olderAppSet, manifests.wideStaticSet])(
  'a sound value is clean, and the input is never changed (%#)',
  (manifest) => {
    const original = readDocument(manifest).value as { apiVersion: string; kind: string };
    const definition = findDefinition(original.apiVersion, original.kind)!;
    const scalar = fc.constantFrom(null, true, 'true', '7', 7, 0.5, 2 ** 31, 'Add', '');
    const damage = fc.record({
      path: fc.noBias(fc.constantFrom(...pathsIn(original))),
      value: fc.oneof(scalar, fc.array(scalar, { maxLength: 2 }), fc.constant({})),
      suffix: fc.constantFrom('', '', 's', 'Name'),
    });
    const property = fc.property(damage, ({ path, value, suffix }) => {
      const damaged = structuredClone(original);
      const parent = valueAt(damaged, path.slice(0, -1)) as Record<string, unknown>;
      const step = String(path.at(-1));
      if (suffix === '' || isList(parent)) {
        parent[step] = value;
      } else {
        parent[step + suffix] = parent[step];
        Reflect.deleteProperty(parent, step);
      }
      const before = JSON.stringify(damaged);
      const result = checkStructure(damaged, definition.shape, target, definition);
      expect(JSON.stringify(damaged)).toBe(before);
      // A converting release supplies a pool's replicas, which its CRD alone requires.
      const judge = path[1] === 'topology' ? { ...target, openyurt: 'embedded' as const } : target;
      if (result.sound) expect(isClean(definition, result.value, judge)).toBe(true);
      else expect(result.findings).not.toEqual([]);
      if (isClean(definition, damaged, target)) expect(result.value).toBe(damaged);
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  },
);
