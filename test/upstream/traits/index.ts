import { parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import { hasTrait, type Runtime, type TraitName } from '@yurt-toolkit/schemas';
import { sharedPools } from '../case.js';
import type { Lab } from '../lab.js';
import { nodeTraits } from './nodes.js';
import { platformAdminTraits } from './platform-admins.js';
import { namespace, type TraitCase } from './steps.js';
import { workloadTraits } from './workloads.js';

/** The compiler refuses a trait that has no case. */
export const traitCases: Record<TraitName, TraitCase> = {
  ...nodeTraits,
  ...platformAdminTraits,
  ...workloadTraits,
};

export async function showTrait(lab: Lab, name: string): Promise<boolean | undefined> {
  await lab.reset(sharedPools);
  await lab.mustCreate({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  return traitCases[name as keyof typeof traitCases](lab);
}

/** The traits on which the table and a manager differ. */
export function wrongTraits(tag: string, shown: ReadonlyMap<string, boolean>): string[] {
  const openyurt = parseOpenYurtVersion(tag) as Runtime;
  return [...shown]
    .filter(
      ([name, isShown]) =>
        name in traitCases && hasTrait({ openyurt }, name as TraitName) !== isShown,
    )
    .map(([name]) => name);
}
