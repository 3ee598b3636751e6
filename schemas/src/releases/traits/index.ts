import { inRange } from '../availability.js';
import type { Target } from '../versions.js';
import { resourceTraits } from './resources.js';
import type { Trait } from './trait.js';
import { workloadTraits } from './workloads.js';

export type TraitName = keyof typeof workloadTraits | keyof typeof resourceTraits;

const traits: Record<TraitName, Trait> = { ...workloadTraits, ...resourceTraits };

export function hasTrait({ openyurt }: Pick<Target, 'openyurt'>, name: TraitName): boolean {
  const trait: Trait = traits[name];
  return openyurt === 'embedded' ? trait.embedded === true : inRange(openyurt, trait);
}
