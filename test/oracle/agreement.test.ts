import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { defaultKubernetes, lacksCluster, requestedKubernetes } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { Comparison } from './compare.js';
import { loadSeeds } from './seeds.js';

// docs/accuracy.md explains these.
const version = requestedKubernetes ?? defaultKubernetes;
const count = Number(process.env.YURT_ORACLE_COUNT ?? 400);
const randomSeed = Number(process.env.YURT_ORACLE_SEED ?? 1);

const target = { openyurt: 'embedded', kubernetes: Number(version.split('.')[1]) } as const;

describe.skipIf(lacksCluster())(
  `kube-apiserver ${version}`,
  { timeout: 300_000 + count * 200 },
  () => {
    const cluster = useCluster();
    let comparison: Comparison;
    beforeEach(() => {
      comparison = new Comparison(cluster, target);
    });
    afterEach(({ task }) => console.info(`${task.name}: ${comparison}`));

    function expectAgreement() {
      const { falseErrors, missedErrors, accepted, refused } = comparison;
      expect({ falseErrors, missedErrors }).toEqual({ falseErrors: [], missedErrors: [] });
      // Agreement would mean little if nearly every verdict were the same.
      expect(Math.min(accepted, refused)).toBeGreaterThan((accepted + refused) / 10);
    }

    /** An older server refuses seeds that use what it lacks, and would refuse their mutants alike. */
    async function validSeeds(...files: ('pods' | 'workloads')[]) {
      const seeds = files.flatMap((file) => loadSeeds(file, target));
      const valid = await new Comparison(cluster, target).trySeeds(seeds);
      if (version === defaultKubernetes) expect(valid).toEqual(seeds);
      return valid;
    }

    it('agrees on what differs between versions', async () => {
      await comparison.trySeeds(loadSeeds('versions', target));
      expectAgreement();
    });

    it('agrees on mutated templates', async () => {
      await comparison.tryMutants(await validSeeds('pods', 'workloads'), count, randomSeed);
      expectAgreement();
    });

    it('agrees on updates', async () => {
      await comparison.tryUpdates(await validSeeds('workloads'), count / 10, randomSeed);
      expectAgreement();
    });
  },
);
