import { describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { type Tally, trySeed } from './fuzzer.js';
import { targets } from './targets/index.js';

describe.skipIf(lacksCluster())('a quarter of the first seed of the fuzzer for', () => {
  const cluster = useCluster({ crds: true });

  it.each(Object.entries(targets))('%s', async (_, target) => {
    const fuzzer = await target(async () => cluster);
    onTestFinished(async () => void (await fuzzer.stop?.()));
    const slice = { ...fuzzer, casesPerSeed: Math.ceil(fuzzer.casesPerSeed / 4) };
    const tally: Tally = {};
    expect(await trySeed(slice, 1, tally)).toBeUndefined();
    // Passing would mean little if nearly all cases were of one sort.
    expect(Math.max(...Object.values(tally))).toBeLessThan(slice.casesPerSeed * 0.9);
  });
});
