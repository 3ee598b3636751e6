import { inRange } from '../availability.js';
import type { Target } from '../versions.js';
import { resourceTraits } from './resources.js';
import type { Trait } from './trait.js';
import { workloadTraits } from './workloads.js';

const traits = { ...workloadTraits, ...resourceTraits };

export type TraitName = keyof typeof traits;

export const traitNames = Object.keys(traits) as TraitName[];

export function hasTrait({ openyurt }: Pick<Target, 'openyurt'>, name: TraitName): boolean {
  const trait: Trait = traits[name];
  if (openyurt === 'embedded') return trait.embedded === true;
  return openyurt === trait.andPatch || inRange(openyurt, trait);
}
