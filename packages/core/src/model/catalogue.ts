import type { Severity } from '../model/finding.js';

export interface CatalogueEntry {
  readonly severity: Severity;
  /** One sentence that says what is wrong. */
  readonly summary: string;
  /** Why it matters and what to do, as `explain` and the documentation show it. */
  readonly explanation: string;
}

export type CatalogueSection = Readonly<Record<string, CatalogueEntry>>;
