import { describe, expect, it } from 'vitest';
import { changeOf } from './change.js';

function deployment(container = {}, spec = {}, labels = {}) {
  const containers = [{ name: 'web', image: 'nginx:1.27', ...container }];
  const template = { metadata: { labels }, spec: { containers } };
  return { kind: 'Deployment', metadata: { labels }, spec: { replicas: 1, template, ...spec } };
}

const memory = (amount: string) => deployment({ resources: { limits: { memory: amount } } });

describe('changeOf', () => {
  it.each([
    ['a default that is spelled out', deployment({ imagePullPolicy: 'IfNotPresent' }), 'none'],
    ['empty values', deployment({ resources: {}, env: [] }, { strategy: {} }), 'none'],
    [
      'a new revision',
      deployment({}, {}, { 'apps.openyurt.io/controller-revision-hash': 'b' }),
      'none',
    ],
    ['another pull policy', deployment({ imagePullPolicy: 'Always' }), 'restart'],
    ['a field of a newer Kubernetes', deployment({ novelty: true }), 'restart'],
    ['replicas', deployment({}, { replicas: 2 }), 'scale'],
    ['a strategy', deployment({}, { strategy: { type: 'Recreate' } }), 'update'],
  ])('judges %s', (_, next, change) => {
    expect(changeOf(deployment(), next)).toBe(change);
  });

  it('compares quantities by their values', () => {
    expect(changeOf(memory('1Gi'), memory('1024Mi'))).toBe('none');
    expect(changeOf(memory('1Gi'), memory('1G'))).toBe('restart');
  });
});
