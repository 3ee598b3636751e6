import { kubernetesShape } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import { mergeFields } from './merge.js';

const container = kubernetesShape('Container');
const item = (key: object) => `k:${JSON.stringify(key)}`;

describe('mergeFields', () => {
  it("drops what is ours and no longer wanted, and keeps others' fields inside it", () => {
    const live = { args: ['-v'], tty: true, resources: { limits: { cpu: '1', memory: '1Gi' } } };
    const ours = { 'f:args': {}, 'f:resources': { 'f:limits': { '.': {}, 'f:cpu': {} } } };
    expect(mergeFields(live, {}, ours, container)).toEqual({
      tty: true,
      resources: { limits: { memory: '1Gi' } },
    });
  });

  it("puts our items in the wanted order, and leaves others' where they were", () => {
    const variables = (names: string) => ({ env: [...names].map((name) => ({ name })) });
    const owned = [...'ABC'].map((name) => [item({ name }), { '.': {}, 'f:name': {} }]);
    const ours = { 'f:env': Object.fromEntries(owned) };
    expect(mergeFields(variables('AxBC'), variables('CAD'), ours, container)).toEqual(
      variables('CxAD'),
    );
  });

  it('tells ports apart by protocol, which is TCP where none is written', () => {
    const [tcp, udp] = ['TCP', 'UDP'].map((protocol) => ({ containerPort: 53, protocol }));
    const ours = { 'f:ports': { [item(tcp!)]: { 'f:containerPort': {}, 'f:protocol': {} } } };
    const desired = { ports: [{ containerPort: 53, name: 'dns' }] };
    expect(mergeFields({ ports: [tcp, udp] }, desired, ours, container)).toEqual({
      ports: [...desired.ports, udp],
    });
  });

  it('replaces a value that has one owner as a whole', () => {
    const live = { nodeSelector: { a: '1', b: '2' }, tolerations: [{ key: 'a' }, { key: 'b' }] };
    const desired = { nodeSelector: { a: '1' }, tolerations: [{ key: 'a' }] };
    expect(mergeFields(live, desired, undefined, kubernetesShape('PodSpec'))).toEqual(desired);
  });

  it("takes keys that are named like an object's own members for ordinary ones", () => {
    const live = JSON.parse('{"labels": {"constructor": "a", "__proto__": "b"}}');
    const merged = mergeFields(live, {}, { 'f:labels': {} }, kubernetesShape('ObjectMeta'));
    expect(JSON.stringify(merged)).toBe(JSON.stringify(live));
  });
});
