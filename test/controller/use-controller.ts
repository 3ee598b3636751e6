import { afterEach, beforeAll, expect } from 'vitest';
import type { TestCluster } from '../harness/cluster.js';
import { TestController } from './harness.js';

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
    suite.current = await TestController.start(cluster, flags);
  }

  function expectNoErrors() {
    expect(suite.current.errors).toEqual([]);
  }

  beforeAll(start);
  afterEach(expectNoErrors);
  return suite;
}
