/** A rule's wrong and right example, written as one diff. `docs/architecture.md` has the format. */
export interface RuleFixture {
  readonly wrong: string;
  readonly right: string;
  /** The 1-based lines of `wrong` on which the rule's findings start. */
  readonly lines: readonly number[];
  readonly openyurt?: string;
  readonly kubernetes?: string;
  /** The release that the example is migrated to, for a rule that only `migrate` reports. */
  readonly migrate?: string;
  /** Whether `right` is the stored object, and `wrong` an update of it. */
  readonly update: boolean;
  /** Whether the example stands for all that a cluster holds. */
  readonly cluster: boolean;
  /** Whether only a real server gives the finding. A comment in the example says what it holds. */
  readonly server: boolean;
}
