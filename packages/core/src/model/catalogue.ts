export type Severity = 'error' | 'warning' | 'info';

export interface CatalogueEntry {
  readonly severity: Severity;
  /** One sentence that says what is wrong. */
  readonly summary: string;
  /** Why it matters and what to do, as `explain` and the documentation show it. */
  readonly explanation: string;
}

/** Entries by rule id. */
export type CatalogueSection = Readonly<Record<string, CatalogueEntry>>;

/** Filled in by `engine/catalogue.ts`, so that the compiler checks ids without a room importing it. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Catalogue {}

export type RuleId = Catalogue['ruleId'];

export function entriesOf(sections: Readonly<Record<string, CatalogueSection>>): CatalogueSection {
  return Object.fromEntries(Object.values(sections).flatMap((section) => Object.entries(section)));
}
