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

/** A message with a longer list would not fit in an event. */
const longestOfferedList = 500;

/** No pool's name has a colon. */
const summaryMark = '-pools:';

/** One word that stands for exactly these pools. */
function summaryOf(pools: readonly string[]): string {
  return `${pools.length}${summaryMark}${digestOf(pools.toSorted())}`;
}

/** The words that confirm these pools: their names or, if those take too much room, their summary. */
export function wordsFor(pools: readonly string[], room = longestOfferedList): readonly string[] {
  return pools.join().length > room ? [summaryOf(pools)] : pools;
}

export function hasSummary({ names }: Confirmation): boolean {
  return [...names].some((name) => name.includes(summaryMark));
}

/** The confirmation with these pools among its names, if it has their summary. */
export function spelledOut(
  confirmation: Confirmation | undefined,
  pools: readonly string[],
): Confirmation | undefined {
  if (confirmation?.names.has(summaryOf(pools)) !== true) return confirmation;
  return { ...confirmation, names: new Set([...confirmation.names, ...pools]) };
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
