import { definitions, kubernetesShape } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import { defaultSettings, type Settings, UserError } from '../../model/index.js';
import { describeField } from './describe.js';
import { explainField } from './explain.js';

const podSpec = 'yas.spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec';
const under = (settings: Partial<Settings>) => ({ settings: { ...defaultSettings, ...settings } });
const fieldNames = (...args: Parameters<typeof explainField>) =>
  explainField(...args).fields.map(({ name }) => name);

describe('explainField', () => {
  it.each(['YurtAppSet', 'yurtappsets', 'YAS', 'yurtappsets.apps.openyurt.io', ' yas. '])(
    'knows a kind as "%s"',
    (alias) => {
      expect(explainField(alias)).toMatchObject({
        kind: 'YurtAppSet',
        apiVersion: 'apps.openyurt.io/v1beta1',
        path: [],
        availability: 'OpenYurt 1.5 and later',
      });
    },
  );

  it('explains every version of every kind', () => {
    for (const { kind, apiVersion, description } of definitions) {
      expect(explainField(kind, { apiVersion })).toMatchObject({ apiVersion, description });
    }
  });

  it('gives the type, default and values of a field', () => {
    expect(explainField('np.spec.type')).toMatchObject({
      type: 'string',
      default: 'Edge',
      values: ['Edge', 'Cloud'],
      fields: [],
    });
  });

  it("reaches into templates, with Kubernetes' text", () => {
    const containers = explainField(`${podSpec}.containers`);
    expect(containers).toMatchObject({ type: '[]Container', required: true });
    expect(containers.fields.find(({ name }) => name === 'imagePullPolicy')).toMatchObject({
      values: ['Always', 'IfNotPresent', 'Never'],
      description: expect.stringContaining('pull policy'),
    });
  });

  it('takes the path of a finding as it is', () => {
    expect(explainField(`${podSpec}.containers[0].resources.limits[example.com/gpu]`).type).toBe(
      'map[string]quantity',
    );
  });

  it('prefers the version that the target runs, and falls back on one that has the field', () => {
    expect(explainField('np', under({ openyurt: '1.5' })).apiVersion).toMatch(/v1beta1$/);
    expect(explainField('yas.spec', under({ openyurt: '1.4' })).apiVersion).toMatch(/v1alpha1$/);
    expect(explainField('yas.spec.topology').apiVersion).toMatch(/v1alpha1$/);
  });

  it('lists only the fields that the target has', () => {
    expect(fieldNames(podSpec)).toContain('hostUsers');
    expect(fieldNames(podSpec, under({ kubernetes: 24 }))).not.toContain('hostUsers');
    expect(fieldNames('yas.spec')).not.toContain('legacy');
    expect(fieldNames('yas.spec', under({ openyurt: 'embedded' }))).toContain('legacy');
  });

  it('says where a field exists, counting the fields above it', () => {
    expect(explainField(`${podSpec}.os.name`, under({ kubernetes: 22 }))).toMatchObject({
      available: false,
      availability: 'OpenYurt 1.5 and later; Kubernetes 1.23 and later',
    });
    expect(explainField('gw.spec.endpoints.natType', { apiVersion: 'v1alpha1' }).availability).toBe(
      'OpenYurt 1.4 only',
    );
    expect(explainField('yao', under({ openyurt: '1.7' }))).toMatchObject({
      available: false,
      availability: 'OpenYurt 1.4 to 1.6',
    });
  });

  it.each([
    ['yurtapset', undefined, 'Did you mean "yurtappset"?'],
    ['spec.pools', undefined, 'Start the path with yurtappset, nodepool'],
    ['__proto__', undefined, 'is not an OpenYurt kind'],
    ['yas.spec.nodePoolSelector', undefined, 'Did you mean yurtappset.spec.nodepoolSelector?'],
    ['yss.spec.containers', undefined, 'Did you mean yurtstaticset.spec.template.spec.containers?'],
    ['np.spec.constructor', undefined, 'Explain nodepool.spec to list its fields.'],
    ['np.spec.type.name', undefined, 'explain nodepool.spec.type itself'],
    ['yas.spec.topology', 'v1beta1', 'apps.openyurt.io/v1alpha1, which has it'],
    ['yas', 'v1', 'Use apps.openyurt.io/v1beta1 or apps.openyurt.io/v1alpha1.'],
  ])('refuses %s with the next step', (path, apiVersion, nextStep) => {
    expect(() => explainField(path, { apiVersion })).toThrow(UserError);
    expect(() => explainField(path, { apiVersion })).toThrow(nextStep);
  });
});

describe('describeField', () => {
  it('follows the Kubernetes version for what is required', () => {
    const requiredIn = (kubernetes: number) =>
      describeField(kubernetesShape('StatefulSetSpec'), 'serviceName', {
        openyurt: '1.7',
        kubernetes,
      })?.required;
    expect([requiredIn(32), requiredIn(33)]).toEqual([true, false]);
  });
});
