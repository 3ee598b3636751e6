import { describe, expect, it } from 'vitest';
import { storedSpec, withPodDefaults } from './index.js';

const probe = { httpGet: { port: 80 } };

describe('pod defaults', () => {
  it.each([
    ['web', 'Always'],
    ['localhost:5000/web', 'Always'],
    ['web:latest', 'Always'],
    ['web:1', 'IfNotPresent'],
    [`web@sha256:${'0'.repeat(64)}`, 'IfNotPresent'],
  ])('pull %s with the policy %s', (image, policy) => {
    expect(withPodDefaults({ containers: [{ image }] }).containers![0]!.imagePullPolicy).toBe(
      policy,
    );
  });

  it('keep explicit zeros where Go can tell them from absence, and leave the input alone', () => {
    const spec = {
      terminationGracePeriodSeconds: 0,
      containers: [
        { livenessProbe: { ...probe, periodSeconds: 0 }, resources: { limits: { cpu: 0.0001 } } },
      ],
      volumes: [{ name: 'a' }, { name: 'b', secret: { defaultMode: 0 } }],
    };
    const before = structuredClone(spec);
    expect(withPodDefaults(spec)).toMatchObject({
      terminationGracePeriodSeconds: 0,
      containers: [{ livenessProbe: { periodSeconds: 10 }, resources: { limits: { cpu: '1m' } } }],
      volumes: [{ emptyDir: {} }, { secret: { defaultMode: 0 } }],
    });
    expect(spec).toEqual(before);
  });
});

it('a stored pod takes the deprecated "serviceAccount" where the other field is empty', () => {
  const stored = (spec) => storedSpec({ spec: { template: { spec } } });
  expect(stored({ serviceAccountName: '', serviceAccount: 'till' })).toEqual(
    stored({ serviceAccountName: 'till' }),
  );
});
