import { describe, expect, it } from 'vitest';
import { Store } from './store.js';

function object(name: string, version: number, owner = 'a') {
  const metadata = { name, namespace: 'edge', uid: name, resourceVersion: String(version) };
  return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, labels: { owner } } };
}

const versions = (store: Store) =>
  store.list().map(({ metadata }) => `${metadata.name}@${metadata.resourceVersion}`);

describe('Store', () => {
  it('keeps our own write while the watch is still behind it', () => {
    const store = new Store();
    store.listed([object('web', 8)]);
    store.written(object('web', 10));
    store.watched(object('web', 9), false);
    expect(versions(store)).toEqual(['web@10']);
  });

  it('does not bring back an object whose deletion came before the answer to our write', () => {
    const store = new Store();
    store.watched(object('web', 5), false);
    store.watched(object('web', 6), true);
    store.written(object('web', 5));
    expect(versions(store)).toEqual([]);
  });

  it('keeps a recreated object when the deletion of its namesake arrives late', () => {
    const store = new Store();
    store.listed([object('web', 1)]);
    store.written(object('web', 3));
    store.watched(object('web', 2), true);
    expect(versions(store)).toEqual(['web@3']);
  });

  it('tells listeners only what a new list changed', () => {
    const store = new Store();
    store.listed([object('same', 1), object('edited', 2), object('gone', 3)]);
    const heard: unknown[] = [];
    store.subscribe((before, after) => heard.push([before?.metadata.name, after?.metadata.name]));
    store.listed([object('same', 1), object('edited', 4), object('new', 5)]);
    expect(heard).toEqual([
      ['edited', 'edited'],
      [undefined, 'new'],
      ['gone', undefined],
    ]);
  });

  it('keeps an index up to date', () => {
    const store = new Store();
    const byOwner = ({ metadata }) => [metadata.labels.owner];
    store.listed([object('web', 1, 'a')]);
    expect(store.lookUp(byOwner, 'a')).toHaveLength(1);
    store.watched(object('web', 2, 'b'), false);
    expect(store.lookUp(byOwner, 'a')).toEqual([]);
    expect(store.lookUp(byOwner, 'b')).toEqual([object('web', 2, 'b')]);
  });
});
