import type { Dice } from '../oracle/namespaces/dice.js';
import type { Lab } from './lab.js';

export interface Fault {
  readonly name: string;
  /** How often it is tried, against the others. */
  readonly weight: number;
  /** Gives what it struck, or nothing if it changed nothing. Then it does not count. */
  readonly strike: (lab: Lab, dice: Dice) => Promise<string | undefined>;
}

/** One of these, or nothing if there is none. */
export function anyOf<T>(dice: Dice, choices: readonly T[]): T | undefined {
  return choices.length > 0 ? dice.pick(choices) : undefined;
}
