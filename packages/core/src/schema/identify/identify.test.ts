import { describe, expect, it } from 'vitest';
import { check, fixed, problems, reportOn } from '../../testing/index.js';
import { parseKubernetesVersion, parseOpenYurtVersion } from './versions.js';

const pool = (apiVersion: string, kind = 'NodePool', rest = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: porto\n${rest}`;
const current = 'apps.openyurt.io/v1beta2';

describe('versions', () => {
  it.each([
    ['1.6', '1.6'],
    ['v1.6.1', '1.6'],
    ['1.6.0', '1.6.0'],
    ['v1.6.0-rc1', '1.6.0'],
    ['1.5.0', '1.5'],
  ])('reads OpenYurt %s as %s', (text, runtime) => {
    expect(parseOpenYurtVersion(text)).toBe(runtime);
  });

  it('names the choices for an unknown version', () => {
    expect(parseKubernetesVersion('v1.30.3+k3s1')).toBe(30);
    expect(() => parseOpenYurtVersion('1.2')).toThrow('Use 0.6, 1.3');
    expect(() => parseKubernetesVersion('1.3')).toThrow('from 1.18 to 1.34');
  });
});

describe('kinds and versions', () => {
  it.each([
    ['karpenter.sh/v1', 'NodePool'],
    ['gateway.networking.k8s.io/v1', 'Gateway'],
    ['apps.kruise.io/v1alpha1', 'UnitedDeployment'],
    ['apps/v1', 'Deployment'],
  ])('skips %s %s', (apiVersion, kind) => {
    expect(reportOn(pool(apiVersion, kind))).toMatchObject({
      diagnostics: [],
      resources: 0,
      skipped: 1,
    });
  });

  it.each([
    ['apps.openyurt.com/v1beta2', 'NodePool'],
    ['apps.openyurt.io/v1Beta2', 'NodePool'],
    ['raven.openyurt.io/v1beta2', 'NodePool'],
    [current, 'nodepool'],
    [current, 'NodePools'],
  ])('repairs %s %s', (apiVersion, kind) => {
    expect(problems(pool(apiVersion, kind))).toHaveLength(1);
    expect(fixed(pool(apiVersion, kind))).toBe(pool(current));
  });

  it('picks the version whose fields fit, and leaves a real choice to the author', () => {
    const leader = 'spec:\n  leaderReplicas: 2\n';
    expect(fixed(pool('apps/v1', 'NodePool', leader))).toBe(pool(current, 'NodePool', leader));
    expect(fixed(pool('apps/v1'))).toBe(pool('apps/v1'));
  });

  it('reports a mis-cased or missing key once', () => {
    const lowerCase = pool(current).replace('apiVersion', 'apiversion');
    expect(problems(lowerCase)).toHaveLength(1);
    expect(fixed(lowerCase)).toBe(pool(current));
    expect(problems(pool(current).replace('kind: NodePool\n', ''))).toEqual([
      '1 error missing-field',
    ]);
  });

  it('checks the items of a List, at their own lines and paths', () => {
    const items = `- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n- apiVersion: ${current}\n  kind: NodePool\n  metadata: {name: Porto}\n`;
    expect(check(`apiVersion: v1\nkind: List\nitems:\n${items}`)).toMatchObject([
      { line: 7, path: 'metadata.name', severity: 'error' },
    ]);
  });
});
