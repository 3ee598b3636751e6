import { convert, legacyOf } from '@yurt-toolkit/core/kinds';
import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';

const alpha = 'apps.openyurt.io/v1alpha1';
const selector = { matchLabels: { tier: 'edge', app: 'till' } };

describe.skipIf(lacksCluster())('converted resources on a real API server', () => {
  const cluster = useCluster({ crds: true });

  /** Applies an object, and returns it as the server stored it. */
  async function store(object: object) {
    const flags = ['apply', '--server-side', '-f', '-', '-o', 'json'];
    const outcome = await cluster.kubectl(flags, JSON.stringify(object));
    expect(outcome).toMatchObject({ status: 0, stderr: '' });
    return JSON.parse(outcome.stdout);
  }

  it("keep a v1alpha1 set's behaviour until a v1beta1 manifest replaces it", async () => {
    const inPorto = { key: 'apps.openyurt.io/nodepool', operator: 'In', values: ['porto'] };
    const pools = [
      { name: 'porto', nodeSelectorTerm: { matchExpressions: [inPorto] }, replicas: 0 },
      {
        name: 'anywhere',
        tolerations: [{ operator: 'Exists' }],
        patch: { spec: { paused: true } },
      },
    ];
    const workloadTemplate = { deploymentTemplate: { spec: { template: {} } } };
    const spec = { selector, workloadTemplate, topology: { pools } };
    const set = { apiVersion: alpha, kind: 'YurtAppSet', metadata: { name: 'till' }, spec };
    const beta = convert(set, 'apps.openyurt.io/v1beta1');

    const stored = await store(beta);
    expect(legacyOf(stored).set.spec).toEqual(spec);
    expect(stored.metadata.annotations).toBeUndefined();

    const replaced = await store({ ...beta, spec: { ...beta.spec, legacy: undefined } });
    expect(legacyOf(replaced)).toEqual({ state: 'absent' });
  });

  it("keep a v1alpha1 pool's selector", async () => {
    const spec = { type: 'Edge', selector };
    const pool = { apiVersion: alpha, kind: 'NodePool', metadata: { name: 'porto' }, spec };
    const stored = await store(convert(pool, 'apps.openyurt.io/v1beta2'));
    expect(stored.spec).toEqual({ type: 'Edge' });
    expect(convert(stored, alpha).spec).toEqual(spec);
  });
});
