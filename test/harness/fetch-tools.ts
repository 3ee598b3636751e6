import type { TestProject } from 'vitest/node';
import { findClusterBinaries, requestedKubernetes } from './binaries.js';
import { findHelm, findKustomize } from './tools.js';

/** Fills the cache of tools before the workers start, since each would download its own copy. */
export default function fetchTools({ config }: TestProject): void {
  findClusterBinaries(config.env.YURT_TEST_KUBERNETES ?? requestedKubernetes);
  findKustomize();
  findHelm();
}
