/** Made by `scripts/bundle.ts` from the rules' fixtures. */
declare module 'bundled:rule-examples' {
  export interface RuleExample {
    readonly wrong: string;
    readonly right: string;
    /** The 1-based lines of `wrong` that the rule reports. */
    readonly lines: readonly number[];
    readonly openyurt?: string;
    readonly kubernetes?: string;
    readonly migrate?: string;
    readonly update: boolean;
    readonly cluster: boolean;
  }

  const examples: Readonly<Record<string, RuleExample | undefined>>;
  export default examples;
}
