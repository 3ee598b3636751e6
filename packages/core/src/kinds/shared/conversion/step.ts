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
