import type { EarlierPatch, Range, Release } from '../versions.js';

/** The releases that behave in some way. This product's controller does so only if it is named. */
export interface Trait extends Range<Release> {
  readonly embedded?: boolean;
  /** It has the trait, although its release lies outside the range. */
  readonly andPatch?: EarlierPatch;
}
