import { formatPath } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import type { TestCluster } from '../harness/cluster.js';
import { Mutator } from './mutator.js';
import type { Seed } from './seeds.js';
import { refusalOf, refusalOfUpdate, whileStored } from './server.js';
import { judge } from './toolkit.js';

const requestsAtOnce = 4;

/** Puts templates before both the toolkit and a server, and keeps count of their verdicts. */
export class Comparison {
  accepted = 0;
  refused = 0;
  readonly falseErrors: string[] = [];
  readonly missedErrors: string[] = [];

  constructor(
    private readonly cluster: TestCluster,
    private readonly target: Target,
  ) {}

  /** Returns the seeds that the server accepts. */
  async trySeeds(seeds: readonly Seed[]): Promise<Seed[]> {
    const accepted: Seed[] = [];
    for (const seed of seeds) if (await this.compare(seed)) accepted.push(seed);
    return accepted;
  }

  /** Tries `count` different mutants, as new workloads or as updates of `stored`. */
  async tryMutants(
    seeds: readonly Seed[],
    count: number,
    randomSeed: number,
    stored?: Seed,
  ): Promise<void> {
    const mutator = new Mutator(seeds, this.target, randomSeed);
    const tried = new Set(seeds.map(({ workload }) => JSON.stringify(workload)));
    const total = tried.size + count;
    const work = async () => {
      while (tried.size < total) {
        const mutant = mutator.next();
        const json = JSON.stringify(mutant.workload);
        if (tried.has(json)) continue;
        tried.add(json);
        await this.compare(mutant, stored);
      }
    };
    await Promise.all(Array.from({ length: requestsAtOnce }, work));
  }

  async tryUpdates(seeds: readonly Seed[], count: number, randomSeed: number): Promise<void> {
    for (const seed of seeds) {
      await whileStored(this.cluster, judge(seed.workload, this.target).workload, () =>
        this.tryMutants([seed], Math.ceil(count / seeds.length), randomSeed, seed),
      );
    }
  }

  toString(): string {
    const { accepted, refused, falseErrors, missedErrors } = this;
    return `${accepted} accepted, ${refused} refused; ${falseErrors.length} false errors, ${missedErrors.length} missed`;
  }

  private async compare({ name, workload: template }: Seed, stored?: Seed): Promise<boolean> {
    const { workload, errors } = judge(template, this.target, stored?.workload);
    let refusal = await refusalOf(this.cluster, workload);
    if (stored) refusal ??= await refusalOfUpdate(this.cluster, workload);
    const [error] = errors;
    if (refusal === undefined) {
      this.accepted++;
      if (error) this.falseErrors.push(`${name} => ${formatPath(error.path)}: ${error.message}`);
    } else {
      this.refused++;
      if (!error) this.missedErrors.push(`${name} => ${refusal}`);
    }
    return refusal === undefined;
  }
}
