import { describe, expect, it } from 'vitest';
import { check } from '../testing/index.js';
import { betaSet, statefulSets, textOf } from '../testing/workloads.js';

const verdict = (text, options) =>
  check(text, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join('; ');

describe('a set of StatefulSets', () => {
  const text = textOf(betaSet({ template: statefulSets() }));

  it.each([
    ['1.5', 'error statefulset-crashes-manager'],
    ['1.6.0', 'error statefulset-crashes-manager'],
    ['1.6', 'warning statefulset-crashes-manager'],
    ['1.7', 'warning statefulset-crashes-manager'],
    ['auto', 'warning statefulset-crashes-manager'],
    ['embedded', ''],
  ])('under %s gives "%s"', (openyurt, expected) => {
    expect(verdict(text, { openyurt })).toBe(expected);
  });

  it('ends no manager while it has no pool, which a selector alone does not tell', () => {
    const under15 = (choice) =>
      verdict(textOf(betaSet({ choice, template: statefulSets() })), { openyurt: '1.5' });
    expect(under15({})).toBe('warning no-pools; warning statefulset-crashes-manager');
    expect(under15({ nodepoolSelector: {} })).toBe('error statefulset-crashes-manager');
  });

  it('takes the severity that the settings give it', () => {
    const rules = { 'statefulset-crashes-manager': 'warning' };
    expect(verdict(text, { openyurt: '1.5', rules })).toBe('warning statefulset-crashes-manager');
  });
});

describe('a PlatformAdmin beside a broken framework', () => {
  const admin = {
    apiVersion: 'iot.openyurt.io/v1alpha2',
    kind: 'PlatformAdmin',
    metadata: { name: 'sensors' },
    spec: { version: 'minnesota', poolName: 'porto' },
  };
  const beside = (framework) =>
    textOf(admin, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'platformadmin-framework' },
      data: { framework },
    });
  const severity = (framework, options) =>
    check(beside(framework), options).find(({ rule }) => rule === 'malformed-edgex-parts')
      ?.severity;

  it.each([
    ['1.4', 'warning'],
    ['1.5', 'error'],
    ['auto', 'warning'],
  ])('under %s gives a finding of severity %s', (openyurt, expected) => {
    expect(severity('components: [', { openyurt })).toBe(expected);
  });

  it('is only warned of where the controller would not panic', () => {
    expect(severity('componets: []', { openyurt: '1.5' })).toBe('warning');
    expect(severity('components: [', { openyurt: '1.5', stored: textOf(admin) })).toBe('warning');
  });
});
