import { describe, expect, it } from 'vitest';
import { builtIn } from '../index.js';
import { answer, faultyServer, hangUp, staySilent, type Step } from '../testing/faulty-server.js';
import type { WatchEvent } from './watch.js';

const { configMaps } = builtIn;
const named = (name: string, resourceVersion = '1') => ({ metadata: { name, resourceVersion } });
const page = (names: string[], token?: string) =>
  answer(200, {
    metadata: { resourceVersion: '5', continue: token },
    items: names.map((name) => named(name)),
  });
const busy = answer(429, { message: 'Too many requests' }, { 'retry-after': '0' });

describe('retries', () => {
  it('repeats any request that was turned away with 429', async () => {
    const { client } = await faultyServer([busy, busy, answer(201, named('a'))]);
    expect(await client.create(configMaps, named('a'))).toEqual(named('a'));
  });

  it('gives up after the stated number', async () => {
    const { client, requests } = await faultyServer([busy, busy, busy], { retries: 1 });
    await expect(client.list(configMaps)).rejects.toThrow(/\(429\).*Wait a moment/);
    expect(requests).toHaveLength(2);
  });

  it.each([
    ['a broken connection', hangUp, 'interrupted'],
    ['a 503', answer(503, {}), 'server'],
  ])('after %s repeats an apply, but never a create', async (_, fault, problem) => {
    const { client, requests } = await faultyServer([fault, answer(200, named('a')), fault]);
    await client.apply(configMaps, named('a'), { fieldManager: 'test' });
    await expect(client.create(configMaps, named('b'))).rejects.toMatchObject({ problem });
    expect(requests).toHaveLength(3);
  });

  it('does not repeat an apply that fails its schema, though that is a 500', async () => {
    const message = 'failed to create typed patch object: .spec.x: field not declared in schema';
    const { client } = await faultyServer([answer(500, { message })]);
    const applied = client.apply(configMaps, named('a'), { fieldManager: 'test' });
    await expect(applied).rejects.toMatchObject({ problem: 'invalid' });
  });
});

describe('ending early', () => {
  it('times out', async () => {
    const { client } = await faultyServer([staySilent], { timeoutMilliseconds: 50 });
    await expect(client.list(configMaps)).rejects.toThrow(/within 0.05s.*--request-timeout/);
  });

  it("rejects with the signal's reason", async () => {
    const controller = new AbortController();
    const { client } = await faultyServer([() => controller.abort(new Error('enough'))]);
    await expect(client.list(configMaps, { signal: controller.signal })).rejects.toThrow('enough');
  });

  it('keeps one connection alive, and leaves none open once closed', async () => {
    const { client, requests, connections } = await faultyServer([page([]), page([])]);
    await client.list(configMaps);
    const watch = client.watch(configMaps);
    await watch.next();
    const waiting = expect(watch.next()).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => requests.length).toBe(3);
    expect(await connections()).toBe(1);
    client.close();
    await waiting;
    await expect.poll(connections).toBe(0);
  });
});

describe('lists', () => {
  it('start again when their snapshot expires', async () => {
    const steps = [page(['old'], 'next'), answer(410, {}), page(['a'], 'next'), page(['b'])];
    const items = await (await faultyServer(steps)).client.list(configMaps);
    expect(items.map((item) => `${item.kind}/${item.metadata.name}`)).toEqual([
      'ConfigMap/a',
      'ConfigMap/b',
    ]);
  });

  it.each<[string, Step]>([
    ['fails', answer(500, {})],
    ['is cut short', (response) => response.end('{"items": [')],
    ['is no list', answer(200, { kind: 'Status' })],
  ])('fail when a later page %s', async (_, fault) => {
    const { client } = await faultyServer([page(['a'], 'next'), fault]);
    await expect(client.list(configMaps)).rejects.toHaveProperty('problem');
  });
});

describe('watches', () => {
  const events =
    (...sent: [string, unknown][]): Step =>
    (response) =>
      response.end(sent.map(([type, object]) => `${JSON.stringify({ type, object })}\n`).join(''));

  async function typesOf(watch: AsyncIterable<WatchEvent>, count: number) {
    const types = [];
    for await (const event of watch) {
      if (types.push(event.type === 'FAILED' ? event.error.problem : event.type) === count) break;
    }
    return types;
  }

  it('resume from a bookmark, and list again when that has expired', async () => {
    const { client, requests } = await faultyServer([
      page(['a']),
      events(['MODIFIED', named('a', '6')], ['BOOKMARK', named('', '9')]),
      events(['ERROR', { code: 410 }]),
      page([]),
    ]);
    expect(await typesOf(client.watch(configMaps), 3)).toEqual(['LISTED', 'MODIFIED', 'LISTED']);
    const from = requests.map((url) => url.searchParams.get('resourceVersion'));
    expect(from).toEqual([null, '5', '9', null]);
  });

  it('notice a connection that has gone silent', async () => {
    const steps: Step[] = [page([]), (response) => response.flushHeaders(), page([])];
    const watch = (await faultyServer(steps)).client.watch(configMaps, { connectionSeconds: 0 });
    expect(await typesOf(watch, 3)).toEqual(['LISTED', 'timeout', 'LISTED']);
  });
});
