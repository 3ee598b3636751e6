import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { catalogue, checkObject } from '../../../engine/index.js';
import { validateWorkload } from '../../../kubernetes/index.js';
import { defaultSettings } from '../../../model/index.js';
import {
  alphaSet,
  betaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  statefulSets,
  topologyPool,
} from '../../../testing/workloads.js';
import { render } from '../../render.js';
import { createScope } from '../create-scope.js';

const runs = { seed: 1, numRuns: Number(process.env.YURT_TEST_RUNS ?? 400) };
const pod = 'spec/template/spec';

const places = fc.constantFrom(
  ...['', 'metadata', 'metadata/labels', 'spec', 'spec/replicas', 'spec/selector', 'spec/template'],
  ...['spec/template/metadata/labels', pod, `${pod}/containers`, `${pod}/containers/0`],
  ...[`${pod}/containers/0/env`, `${pod}/containers/0/image`, `${pod}/nodeSelector`],
);
const words = fc.constantFrom(
  ...['name', 'web', 'app', 'image', 'env', 'containers', 'spec', 'template', 'metadata', 'labels'],
  ...['0', '1', '-', '-1', '', 'a b', '__proto__', 'constructor', '{{nodepool-name}}'],
  ...['$patch', 'delete', 'replace', '$retainKeys', '$setElementOrder/containers'],
);
const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(words, fc.constantFrom(null, true, -1, 2)),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.array(fc.tuple(words, tie('value')), { maxLength: 2 }).map(Object.fromEntries),
  ),
}));
const paths = fc
  .tuple(places, fc.array(words, { maxLength: 1 }))
  .map(([place, rest]) => `/${[place, ...rest].join('/')}`);
const patches = fc.array(
  fc.record({
    operation: fc.constantFrom('add', 'add', 'replace', 'remove'),
    path: paths,
    value: values,
  }),
  { maxLength: 2 },
);
const templates = fc.constantFrom(deployments(), statefulSets());

const tweaks = fc.record({
  replicas: fc.integer({ min: -1, max: 9 }),
  containerImages: fc.array(fc.record({ name: words, targetImage: words }), { maxLength: 1 }),
  patches,
});
const mergePatches = fc
  .tuple(places, values)
  .map(([place, value]) =>
    place
      .split('/')
      .reduceRight((inner, step) => (step === '0' ? [inner] : { [step]: inner }), value),
  );

const inputs = fc.oneof(
  fc
    .tuple(templates, fc.array(tweaks, { maxLength: 2 }))
    .map(([template, all]) => [
      betaSet({ template, tweaks: all.map((each) => ({ pools: ['east'], tweaks: each })) }),
    ]),
  fc
    .tuple(templates, mergePatches)
    .map(([template, patch]) => [alphaSet([topologyPool('east', { patch })], template)]),
  fc
    .tuple(templates, patches)
    .map(([template, all]) => [
      daemon(template),
      overrider('YurtAppDaemon', [{ pools: ['*'], patches: all }]),
    ]),
);

function judged(resources, openyurt) {
  const target = { openyurt, kubernetes: 34 };
  const all = [...resources, nodePool('east'), nodePool('west')];
  const scope = createScope(all.map((resource) => ({ resource, target })));
  const findings = resources.flatMap(
    (resource) => checkObject(resource, { ...defaultSettings, openyurt }, { scope }).findings,
  );
  const hasError = findings.some(({ severity }) => severity === 'error');
  return { hasError, rendering: render(resources[0], scope, target) };
}

describe('with any patches', () => {
  it('nothing throws or changes its input, and every pool has a workload or a problem', () => {
    fc.assert(
      fc.property(inputs, fc.constantFrom('embedded', '1.4', '1.6'), (resources, openyurt) => {
        const before = JSON.stringify(resources);
        const { pools, objects, problems } = judged(resources, openyurt).rendering;
        expect(JSON.stringify(resources)).toBe(before);
        expect([...objects, ...problems].map(({ pool }) => pool).sort()).toEqual([...pools].sort());
      }),
      runs,
    );
  });

  it('what validates renders, and Kubernetes’ validation passes every workload', () => {
    let valid = 0;
    fc.assert(
      fc.property(inputs, (resources) => {
        const { hasError, rendering } = judged(resources, 'embedded');
        if (hasError) return;
        valid++;
        expect(rendering.problems).toEqual([]);
        for (const { object } of rendering.objects) {
          validateWorkload(object, { kubernetes: 34 }, ({ rule, severity }) =>
            expect(severity ?? catalogue[rule].severity, rule).not.toBe('error'),
          );
        }
      }),
      runs,
    );
    expect(valid).toBeGreaterThan(runs.numRuns / 10);
  });
});
