import { describe, expect, it } from 'vitest';
import { findDefinition, isClean, type Target } from './index.js';

const latest: Target = { openyurt: '1.7', kubernetes: 34 };

function clean(version: string, kind: string, rest: object, target: Partial<Target> = {}) {
  const apiVersion = `apps.openyurt.io/${version}`;
  const value = { apiVersion, kind, metadata: { name: 'a' }, ...rest };
  return isClean(findDefinition(apiVersion, kind)!, value, { ...latest, ...target });
}

const cleanPool = (spec: unknown, target?: Partial<Target>) =>
  clean('v1beta1', 'NodePool', { spec }, target);
const cleanPod = (spec: unknown, target?: Partial<Target>) =>
  clean('v1alpha1', 'YurtStaticSet', { spec: { template: { spec } } }, target);
const workload = { workloadTemplate: {} };
const cleanPatch = (patch: object) =>
  clean('v1beta1', 'YurtAppSet', {
    spec: { workload: { ...workload, workloadTweaks: [{ tweaks: { patches: [patch] } }] } },
  });

describe('isClean', () => {
  it('refuses a resource without metadata', () => {
    expect(clean('v1beta2', 'NodePool', {})).toBe(true);
    expect(clean('v1beta2', 'NodePool', { metadata: undefined })).toBe(false);
  });

  it.each([
    [{ nodeName: 'a' }, true],
    [{ nodeName: null }, false],
    [{ nodeName: 1 }, false],
    [{ nodename: 'a' }, false],
    [{ constructor: 'a' }, false],
    [JSON.parse('{"__proto__": {}}'), false],
    [{ nodeSelector: JSON.parse('{"__proto__": 1}') }, false],
    [{ containers: [null] }, false],
    [{ containers: {} }, false],
    [{ securityContext: [] }, false],
    [{ priority: 2 ** 31 - 1 }, true],
    [{ priority: 2 ** 31 }, false],
    [{ priority: 1.5 }, false],
    [{ activeDeadlineSeconds: 2 ** 31 }, true],
    [{ activeDeadlineSeconds: 2 ** 64 }, false],
    [{ overhead: { cpu: 0.5, memory: 'judged elsewhere' } }, true],
    [{ overhead: { cpu: true } }, false],
    [{ containers: [{ livenessProbe: { tcpSocket: { port: 'http' } } }] }, true],
    [{ containers: [{ livenessProbe: { tcpSocket: { port: 2 ** 31 } } }] }, false],
  ])('judges the pod %j: %s', (spec, expected) => {
    expect(cleanPod(spec)).toBe(expected);
  });

  it("enforces required fields and enums only in OpenYurt's objects", () => {
    expect(cleanPod({ restartPolicy: 'Sometimes', containers: [{}] })).toBe(true);
    expect(cleanPatch({ operation: 'add', path: '/a', value: { any: [null] } })).toBe(true);
    expect(cleanPatch({ operation: 'move', path: '/a' })).toBe(false);
    expect(cleanPatch({ operation: 'add' })).toBe(false);
    expect(cleanPool({ taints: [{ key: 'a', effect: 'judged by a rule' }] })).toBe(true);
    expect(cleanPool({ taints: [{ key: 'a' }] })).toBe(false);
  });

  it.each([
    ['2024-02-29T23:59:59Z', true],
    ['2025-01-31T08:00:00.5+08:00', true],
    ['2025-02-29T08:00:00Z', false],
    ['2025-01-00T08:00:00Z', false],
    ['2025-01-31T24:00:00Z', false],
    ['2025-01-31T08:00:00', false],
    ['2025-01-31', false],
  ])('judges the time %s: %s', (timeAdded, expected) => {
    expect(cleanPool({ taints: [{ key: 'a', effect: 'NoExecute', timeAdded }] })).toBe(expected);
  });

  it('knows which releases have a field', () => {
    const runtimes = ['1.3', '1.4', 'embedded'] as const;
    const verdicts = (spec: object) => runtimes.map((openyurt) => cleanPool(spec, { openyurt }));
    expect(verdicts({ hostNetwork: true })).toEqual([false, true, true]);
    expect(verdicts({ selector: {} })).toEqual([true, false, true]);
  });

  it('knows which releases require a field', () => {
    const spec = { selector: {}, topology: { pools: [{ name: 'a' }] } };
    const runtimes = ['1.5', '1.6', 'embedded'] as const;
    const verdicts = runtimes.map((openyurt) =>
      clean('v1alpha1', 'YurtAppSet', { spec }, { openyurt }),
    );
    expect(verdicts).toEqual([true, false, true]);
  });

  it('has spec.legacy only for the embedded controller', () => {
    const spec = { workload, legacy: { format: 1, digest: 'a' } };
    expect(clean('v1beta1', 'YurtAppSet', { spec }, { openyurt: 'embedded' })).toBe(true);
    expect(clean('v1beta1', 'YurtAppSet', { spec })).toBe(false);
  });

  it('gives a Kubernetes version with no server the fields of both neighbours', () => {
    const versions = [25, 26, 28, 29];
    const gates = versions.map((kubernetes) => cleanPod({ schedulingGates: [] }, { kubernetes }));
    expect(gates).toEqual([false, true, true, true]);
    const volumes = [{ ephemeral: { readOnly: true } }];
    const readOnly = [18, 19, 20, 21].map((kubernetes) => cleanPod({ volumes }, { kubernetes }));
    expect(readOnly).toEqual([false, true, true, false]);
  });

  it('follows a type through its renaming', () => {
    const spec = {
      containers: [{ lifecycle: { preStop: { exec: { command: ['true'] } } } }],
      volumes: [{ ephemeral: { volumeClaimTemplate: { spec: { resources: { requests: {} } } } } }],
    };
    expect(cleanPod(spec, { kubernetes: 20 })).toBe(true);
  });
});
