import { nodeLabel } from '@yurt-toolkit/core/model';
import { describeMissingPool, findMissingPools } from '../facts/missing-pools.js';
import type { Examination } from './examination.js';
import type { Problem } from './problem.js';

export async function checkNodes({ reader }: Examination): Promise<Problem[]> {
  const missing = await reader.attempt('The pools of nodes', findMissingPools(reader.client));
  return (missing ?? []).map((each) => ({
    id: 'nodepool-missing',
    subject: `NodePool ${each.pool}`,
    message: describeMissingPool(each),
    // Taking the label off would remove the site's workloads, so that is never offered for pasting.
    repair: `kubectl get nodes -l ${nodeLabel}=${each.pool} --show-labels`,
  }));
}
