/** Made by `scripts/bundle.ts` from the rules' fixtures. */
declare module 'bundled:rule-examples' {
  import type { RuleFixture } from '@yurt-toolkit/core/model';

  const examples: Readonly<Record<string, RuleFixture | undefined>>;
  export default examples;
}
