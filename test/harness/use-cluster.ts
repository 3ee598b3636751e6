import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { afterAll, beforeAll } from 'vitest';
import { TestCluster } from './cluster.js';
import { installCrds } from './crds.js';

export interface SuiteOptions {
  /** Installs these CRDs, or ours for `true`. */
  crds?: true | readonly object[];
  /** Runs Kubernetes' own controllers, which make pods and collect garbage. */
  controllerManager?: boolean;
  /** The suite then gets a control plane of its own, which costs a few seconds. */
  apiServerFlags?: string[];
}

/** A worker runs its files one after another in one process, so they can all use this one. */
const shared = new TestCluster();

/**
 * A cluster that the enclosing suite has to itself, and finds as if new. It starts with the first
 * suite that runs in this worker, and is reset for each of the others.
 */
export function useCluster(options: SuiteOptions = {}): TestCluster {
  const { crds, controllerManager, apiServerFlags } = options;
  const cluster = apiServerFlags ? new TestCluster({ apiServerFlags }) : shared;
  beforeAll(async () => {
    await cluster.reset();
    if (crds) await installCrds(cluster, crds === true ? buildCrds() : crds);
    if (controllerManager) cluster.startControllerManager();
  });
  afterAll(() => (cluster === shared ? cluster.stopClients() : cluster.stop()));
  return cluster;
}
