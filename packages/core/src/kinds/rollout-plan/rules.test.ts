import { describe, expect, it } from 'vitest';
import { check, fixed, problems } from '../../testing/index.js';
import { alphaSet, textOf, topologyPool } from '../../testing/workloads.js';
import { convertObject } from '../index.js';

const plan = (...stages: string[]) => `---
apiVersion: rollouts.yurt-toolkit/v1alpha1
kind: RolloutPlan
metadata: {name: shops}
spec:
  stages:
${stages.map((stage) => `    - ${stage}\n`).join('')}`;

const pools = ['porto', 'lyon']
  .map(
    (name) => `---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: ${name}, labels: {site: ${name}}}
spec: {type: Edge}
`,
  )
  .join('');

const set = (metadata = 'annotations: {yurt-toolkit/rollout-plan: shops}') => `---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web, ${metadata}}
spec:
  pools: [porto, lyon]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: nginx}]
`;

const canary = '{name: canary, pools: [porto]}';
const bySite = (site: string) => `{name: b, nodepoolSelector: {matchLabels: {site: ${site}}}}`;
const embedded = { openyurt: 'embedded' } as const;

describe('the stages of a plan', () => {
  it('may name a pool of a v1alpha1 set, also of one that is stored as v1beta1', () => {
    const written = alphaSet([{ ...topologyPool('porto'), name: 'harbour' }]);
    const stored = convertObject(written, 'apps.openyurt.io/v1beta1');
    for (const one of [written, stored]) {
      const text = textOf(one) + '\n' + pools + plan('{name: a, pools: [harbour]}');
      expect(check(text, embedded).map(({ rule }) => rule)).not.toContain('missing-nodepool');
    }
  });
  it.each([
    ['a last stage that nothing is left for', [canary, bySite('lyon'), '{name: rest}'], []],
    [
      'a selector that matches nothing',
      [canary, bySite('oslo')],
      ['8 warning stage-selects-nothing'],
    ],
    [
      'pools that an earlier stage has',
      [canary, bySite('porto')],
      ['8 warning stage-selects-nothing'],
    ],
    ['an empty list', ['{name: a, pools: []}'], ['7 warning stage-selects-nothing']],
    ['a misspelt pool, once', ['{name: a, pools: [proto]}'], ['7 warning missing-nodepool']],
    ['two of one name', [canary, canary], ['8 error invalid-rollout-plan']],
  ])('%s', (_name, stages, expected) => {
    expect(problems(plan(...stages) + pools)).toEqual(expected);
  });

  it('are not judged by NodePools that the input lacks', () => {
    expect(problems(plan(canary, bySite('oslo')))).toEqual([]);
  });
});

describe('the annotation', () => {
  it.each([
    ['embedded', []],
    ['auto', ['4 warning rollout-plan-ignored']],
    ['1.7', ['4 error rollout-plan-ignored']],
  ] as const)('under %s', (openyurt, expected) => {
    expect(problems(set() + plan(canary) + pools, { openyurt })).toEqual(expected);
  });

  it('may name a plan from elsewhere, unless the cluster lacks it', () => {
    expect(problems(set() + pools, embedded)).toEqual([]);
    expect(problems(set() + pools, { ...embedded, complete: true })).toEqual([
      '4 error missing-rollout-plan',
    ]);
  });

  it('is not lost to a slip', () => {
    expect(fixed(set('annotations: {yurt-toolkit/rolloutPlan: shops}'), embedded)).toBe(set());
    expect(check(set('labels: {yurt-toolkit/rollout-plan: shops}'), embedded)).toContainEqual(
      expect.objectContaining({ rule: 'misplaced-key', line: 4 }),
    );
  });
});
