import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WorkQueue } from './queue.js';

function newQueue() {
  const lifetime = new AbortController();
  onTestFinished(() => lifetime.abort());
  return { queue: new WorkQueue(lifetime.signal), lifetime };
}

afterEach(() => vi.useRealTimers());

describe('WorkQueue', () => {
  it('holds a key once, in order of arrival', async () => {
    const { queue } = newQueue();
    for (const key of ['a', 'b', 'a']) queue.add(key);
    expect([await queue.take(), await queue.take(), queue.depth]).toEqual(['a', 'b', 0]);
  });

  it('hands a key that changed during its work out again, but only afterwards', async () => {
    const { queue } = newQueue();
    queue.add('a');
    await queue.take();
    queue.add('a');
    queue.add('b');
    expect(await queue.take()).toBe('b');
    queue.finish('a', 'succeeded');
    expect(await queue.take()).toBe('a');
  });

  it('lets namespaces take turns, and gives none more than four workers', async () => {
    const { queue } = newQueue();
    for (const name of 'abcdef') queue.add(`hung/${name}`);
    queue.add('sound/a');
    const taken = [];
    while (taken.length < 5) taken.push(await queue.take());
    expect(taken).toEqual(['hung/a', 'sound/a', 'hung/b', 'hung/c', 'hung/d']);

    const next = queue.take();
    queue.add('sound/b');
    expect(await next).toBe('sound/b');
    const afterwards = queue.take();
    queue.finish('hung/a', 'succeeded');
    expect([await afterwards, queue.depth]).toEqual(['hung/e', 1]);
  });

  it('waits longer after each failure, and starts afresh after a success', async () => {
    vi.useFakeTimers();
    const { queue } = newQueue();
    const delayAfterFailure = async () => {
      const failedAt = Date.now();
      queue.finish(await queue.take(), 'failed');
      vi.runAllTimers();
      return Date.now() - failedAt;
    };
    queue.add('a');
    const [first, second] = [await delayAfterFailure(), await delayAfterFailure()];
    queue.finish(await queue.take(), 'succeeded');
    queue.add('a');
    expect(second).toBeGreaterThan(first);
    expect(await delayAfterFailure()).toBeLessThan(second);
  });

  it('leaves no timer and no waiting worker once aborted', async () => {
    vi.useFakeTimers();
    const { queue, lifetime } = newQueue();
    queue.addAfter('a', 1000);
    const taken = queue.take();
    lifetime.abort();
    await expect(taken).rejects.toThrow(/abort/);
    expect(vi.getTimerCount()).toBe(0);
  });
});
