import { describe, expect, it } from 'vitest';
import { attributesPatch, noAttributes, recordAnnotation } from './attributes.js';

const pool = { 'apps.openyurt.io/nodepool': 'porto' };
const site = { key: 'site', value: 'porto', effect: 'NoSchedule' };

function node(labels: object, record?: object | string, taints: object[] = []) {
  const text = typeof record === 'object' ? JSON.stringify(record) : record;
  const annotations = text === undefined ? {} : { [recordAnnotation]: text };
  const metadata = { name: 'n', uid: 'n', resourceVersion: '7', labels, annotations };
  return { apiVersion: 'v1', kind: 'Node', metadata, spec: { taints } };
}

describe('attributesPatch', () => {
  it('leaves alone a node that upstream brought up to date', () => {
    const synced = node({ ...pool, tier: 'shop' }, { taints: [site], labels: { tier: 'shop' } }, [
      site,
    ]);
    const wanted = { ...noAttributes, labels: { tier: 'shop' }, taints: [site] };
    expect(attributesPatch(synced, wanted)).toBeUndefined();
    expect(attributesPatch(node(pool, '{}'), noAttributes)).toBeUndefined();
  });

  it('never takes a taint of the node for the pool’s', () => {
    const own = node(pool, undefined, [{ ...site, value: 'mine' }]);
    expect(attributesPatch(own, { ...noAttributes, taints: [site] })).toBeUndefined();
  });

  it('adds a taint that the pool lists twice once', () => {
    const patch = attributesPatch(node(pool), { ...noAttributes, taints: [site, { ...site }] });
    expect(patch).toMatchObject({ spec: { taints: [site] } });
  });

  it('removes what was recorded, but not a value that someone has changed since', () => {
    const record = { labels: { tier: 'shop', rack: '1' }, taints: [site] };
    expect(
      attributesPatch(node({ tier: 'shop', rack: '2' }, record, [site]), noAttributes),
    ).toEqual({
      metadata: {
        resourceVersion: '7',
        labels: { tier: null },
        annotations: { [recordAnnotation]: null },
      },
      spec: { taints: [] },
    });
  });

  it.each(['{broken', '[1]', 'null', '{"labels":3,"taints":[null]}'])(
    'survives the record %s',
    (record) => {
      const patch = attributesPatch(node(pool, record), { ...noAttributes, labels: { a: 'b' } });
      expect(patch).toMatchObject({
        metadata: {
          labels: { a: 'b' },
          annotations: { [recordAnnotation]: '{"labels":{"a":"b"}}' },
        },
      });
    },
  );
});
