import fc from 'fast-check';
import type { TestCluster } from '../harness/cluster.js';

export interface Fuzzer<Case> {
  cases: fc.Arbitrary<Case>;
  /** How many cases one seed stands for. */
  casesPerSeed: number;
  /** Throws if a property fails. Otherwise says which sort of case it was, for the tally. */
  check(input: Case): string | Promise<string>;
  stop?(): Promise<unknown>;
}

export type Tally = Record<string, number>;

const shrinkingMilliseconds = 20_000;

/** Tries one seed's cases, and adds them to the tally. Describes the first that fails. */
export async function trySeed<Case>(
  fuzzer: Fuzzer<Case>,
  seed: number,
  tally: Tally,
): Promise<string | undefined> {
  let failedAt: number | undefined;
  const property = fc.asyncProperty(fuzzer.cases, async (input) => {
    if (failedAt !== undefined && Date.now() > failedAt + shrinkingMilliseconds) return;
    try {
      const sort = await fuzzer.check(input);
      if (failedAt === undefined) tally[sort] = (tally[sort] ?? 0) + 1;
    } catch (error) {
      failedAt ??= Date.now();
      throw error;
    }
  });
  const result = await fc.check(property, { seed, numRuns: fuzzer.casesPerSeed, unbiased: true });
  if (!result.failed) return undefined;
  const error = result.errorInstance as Error;
  const cause = error.name === 'AssertionError' ? error.message : error.stack;
  return `${cause}\nCase: ${JSON.stringify(result.counterexample?.[0])}`;
}

/** Makes a fuzzer. The cluster, which has our CRDs, starts when it is first asked for. */
export type FuzzTarget = (cluster: () => Promise<TestCluster>) => Promise<Fuzzer<never>>;
