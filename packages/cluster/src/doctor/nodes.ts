import { nodeLabel } from '@yurt-toolkit/core/model';
import { describeMissingPools, findMissingPools } from '../facts/missing-pools.js';
import type { Examination } from './examination.js';
import type { Problem } from './problem.js';

export async function checkNodes({ reader }: Examination): Promise<Problem[]> {
  const missing = await reader.attempt('The pools of nodes', findMissingPools(reader.client));
  if (!missing?.length) return [];
  const pools = missing.map(({ pool }) => pool).join(',');
  return [
    {
      id: 'nodepool-missing',
      subject: 'NodePools',
      message: describeMissingPools(missing),
      // Taking the label off would remove the site's workloads, so that is never offered for pasting.
      repair: `kubectl get nodes -l '${nodeLabel} in (${pools})' -L ${nodeLabel}`,
    },
  ];
}
