import { digestOf } from '../kinds/shared/conversion/digest.js';
import { ownValue } from '../model/index.js';

/** On a resource: the pools whose removal the user confirms, and any comment after `#`. */
export const confirmationKey = 'yurt-toolkit/allow-removal';

/** On what a confirmation does not cover, or covers no longer: that confirmation's digest. */
export const spentConfirmationKey = 'yurt-toolkit/spent-confirmation';

type Annotations = Readonly<Record<string, string>> | undefined;

export interface Confirmation {
  /** Of pools, and on a PlatformAdmin of components too. */
  readonly names: ReadonlySet<string>;
  readonly digest: string;
}

export function confirmationOf(annotations: Annotations): Confirmation | undefined {
  const value = ownValue(annotations, confirmationKey);
  if (value === undefined) return undefined;
  const names = value.replaceAll(/#.*/g, '').match(/[^\s,]+/g);
  return { names: new Set(names), digest: digestOf(value) };
}

/**
 * The annotation's value that confirms these pools. A value counts once, so it gets a comment if
 * its digest is among the `spent` ones.
 */
export function confirmationFor(
  pools: readonly string[],
  spent: readonly (string | undefined)[] = [],
): string {
  const list = pools.join(',');
  let value = list;
  for (let round = 2; spent.includes(digestOf(value)); round++) value = `${list} # ${round}`;
  return value;
}
