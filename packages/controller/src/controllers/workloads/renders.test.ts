import { createScope } from '@yurt-toolkit/core/kinds';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Renders } from './renders.js';

const target = { openyurt: 'embedded', kubernetes: 34 } as const;
const names = ['a', 'b', 'c', 'd'];
const selector = { matchLabels: { app: 'web' } };
const containers = [{ name: 'web', image: 'nginx:1.27' }];
const template = { metadata: { labels: selector.matchLabels }, spec: { containers } };
const workloadTemplate = { deploymentTemplate: { spec: { selector, template } } };
const nodepoolSelector = { matchLabels: { size: 'large' } };
const zone = {
  operation: 'add',
  path: '/spec/template/spec/hostname',
  value: '{{nodepool-label:size}}',
};
const workloadTweaks = [
  { nodepoolSelector, tweaks: { replicas: 3 } },
  { pools: ['b'], tweaks: { patches: [zone] } },
];
const inPool = (name: string) => ({
  name: `site-${name}`,
  nodeSelectorTerm: {
    matchExpressions: [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: [name] }],
  },
});

const resource = (kind: string, version: string, spec: object) => ({
  apiVersion: `apps.openyurt.io/${version}`,
  kind,
  metadata: { name: 'web' },
  spec,
});

const resources = {
  'a set': resource('YurtAppSet', 'v1beta1', {
    pools: ['b', 'a'],
    nodepoolSelector,
    workload: { workloadTemplate, workloadTweaks },
  }),
  'a v1alpha1 set': resource('YurtAppSet', 'v1alpha1', {
    selector,
    workloadTemplate,
    topology: { pools: ['a', 'b'].map(inPool) },
  }),
  'a daemon': resource('YurtAppDaemon', 'v1alpha1', {
    selector,
    workloadTemplate,
    nodepoolSelector,
  }),
};

/** The part of a View that a render reads, over the labels of each NodePool. */
function viewOf(pools: Map<string, object>) {
  const scopeOf = (wanted: Iterable<string>) => {
    const entries = [...wanted]
      .filter((name) => pools.has(name))
      .map((name) => ({
        resource: {
          apiVersion: 'apps.openyurt.io/v1beta2',
          kind: 'NodePool',
          metadata: { name, labels: pools.get(name) },
        },
        target,
      }));
    return createScope(entries, { complete: true });
  };
  return {
    target,
    scopeOf,
    get scope() {
      return scopeOf(names);
    },
  };
}

const factsOf = ({ byPool }: Renders) =>
  Object.fromEntries(
    [...byPool].map(([name, { pool, rendered, problem }]) => [
      name,
      [pool.labels, rendered?.object, problem],
    ]),
  );

describe('Renders', () => {
  const labels = fc.constantFrom(undefined, {}, { size: 'small' }, { size: 'large' });
  const changes = fc.array(fc.tuple(fc.constantFrom(...names), labels), { maxLength: 12 });

  it.each(Object.entries(resources))(
    'of %s are those of a whole render after each change',
    (_, resource) => {
      const property = fc.property(changes, (sequence) => {
        const pools = new Map<string, object>();
        const view = viewOf(pools);
        const renders = new Renders(resource, 'web-1', view);
        for (const [name, labels] of sequence) {
          const before = factsOf(renders);
          if (labels) pools.set(name, labels);
          else pools.delete(name);
          const changed = renders.update(new Set([name]), true);
          const whole = new Renders(resource, 'web-1', view);
          expect(factsOf(renders)).toEqual(factsOf(whole));
          expect(renders.selection.pools).toEqual(whole.selection.pools);
          expect(renders.selection.absent).toEqual(whole.selection.absent);
          const others = (facts: object) =>
            Object.entries(facts)
              .filter(([pool]) => !changed.includes(pool))
              .sort();
          expect(others(factsOf(whole))).toEqual(others(before));
        }
      });
      fc.assert(property, { seed: 1, numRuns: 25 });
    },
  );
});
