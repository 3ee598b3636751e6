import type { Resource } from '@yurt-toolkit/schemas';
import type { Path } from '../../../model/index.js';
import type { Context } from '../rule.js';
import type { Fields } from './fields.js';

/** One direction between two neighbouring versions of a kind. */
export interface Step {
  /** Says the same in the other version, as far as that can. What it drops is carried for it. */
  readonly map: (object: Fields) => Fields;
  /** Carried fields at or under these paths come back only if nothing under the path was edited. */
  readonly indivisible?: readonly (readonly string[])[];
  /** For fields that must come back even after an edit, so that the edit can be merged in. */
  readonly merge?: {
    readonly paths: readonly (readonly string[])[];
    readonly edits: (restored: Fields, source: Fields) => Fields;
  };
}

export interface VersionPair {
  readonly older: string;
  readonly newer: string;
  readonly up: Step;
  readonly down: Step;
}

/** What a release's own conversion silently drops, or misreads, when it stores a resource. */
export interface Loss {
  readonly path: Path;
  /** A noun phrase, such as `the patch of pool "a"`. */
  readonly lost: string;
}

export function reportLoss(
  { kind }: Resource,
  { path, lost }: Loss,
  nextStep: string,
  { target, report }: Context,
): void {
  const message = `OpenYurt ${target.openyurt} stores this ${kind} in another version, and its conversion silently drops ${lost}. ${nextStep}`;
  report({ rule: 'lost-in-conversion', path, message });
}
