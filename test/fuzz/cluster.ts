import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { TestCluster } from '../harness/cluster.js';
import { installCrds } from '../harness/crds.js';

/** One cluster with our CRDs for all targets, started only if one of them needs it. */
export class SharedCluster {
  private started: Promise<TestCluster> | undefined;

  readonly get = (): Promise<TestCluster> => (this.started ??= start());

  async stop(): Promise<void> {
    await (await this.started)?.stop();
  }
}

async function start(): Promise<TestCluster> {
  const cluster = await TestCluster.start();
  await installCrds(cluster, buildCrds());
  return cluster;
}
