import { afterEach, beforeAll, expect } from 'vitest';
import type { TestCluster } from '../harness/cluster.js';
import { TestController, writesTo } from './harness.js';

/** The controller of a suite, through its restarts. */
export interface SuiteController {
  current: TestController;
  /** Stops it with SIGTERM, expects a clean end, and starts another with the same flags. */
  restart(): Promise<void>;
}

/** Runs our controller for the enclosing suite. A test fails if the controller logs an error. */
export function useController(cluster: TestCluster, flags: string[] = []): SuiteController {
  const suite = {
    async restart() {
      expect(await suite.current.stop()).toBe(0);
      expectNoErrors();
      await start();
    },
  } as SuiteController;

  async function start() {
    // It has no rival, and a busy machine could make it lose its Lease in the middle of a test.
    suite.current = await TestController.start(cluster, ['--leader-elect=false', ...flags]);
  }

  function expectNoErrors() {
    expect(suite.current.errors).toEqual([]);
  }

  beforeAll(start);
  afterEach(expectNoErrors);
  return suite;
}

const written = [
  'platformadmins',
  'services',
  'configmaps',
  'deployments',
  'statefulsets',
  'controllerrevisions',
  'yurtappsets',
  'yurtappdaemons',
];

/** Waits until the writes stop, and gives how many there have been. Fails if they never do. */
export async function writesAtRest(
  cluster: TestCluster,
  { current }: Pick<SuiteController, 'current'>,
): Promise<number> {
  let [before, after] = [0, await writesTo(cluster, written)];
  const isQuiet = async () => {
    await current.idleFor(3);
    [before, after] = [after, await writesTo(cluster, written)];
    return before === after;
  };
  await expect.poll(isQuiet).toBe(true);
  return after;
}
