import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { crdOf, Installation, manager } from './installation.js';
import { appSet, pool, workloadSpec } from './objects.js';
import { succeeded } from './session.js';

describe.skipIf(lacksCluster())("apply, where a set would end OpenYurt's manager", () => {
  const installation = new Installation();
  const statefulSetTemplate = { spec: { ...workloadSpec('db'), serviceName: 'db' } };
  const spec = { pools: ['a'], workload: { workloadTemplate: { statefulSetTemplate } } };
  const set = { ...appSet('db', {}), spec };

  it('refuses it for the detected release, though offline it is only warned of', async () => {
    await installation.create(crdOf('NodePool', '1.5'), crdOf('YurtAppSet', '1.5'));
    await installation.create(manager('v1.5.1'), {
      ...pool('a'),
      apiVersion: 'apps.openyurt.io/v1beta1',
    });

    const refused = await installation.yurt('apply', set);
    expect(refused.status).toBe(1);
    expect(refused.stderr).toMatch(/error.*manager crashes/s);
    expect(await installation.get('yurtappset/db')).toBeUndefined();

    const warned = succeeded(await installation.yurt('validate', set));
    expect(warned.stdout).toContain('statefulset-crashes-manager');
  });
});
