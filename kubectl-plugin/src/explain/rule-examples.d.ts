/** Made by `scripts/bundle.ts` from the rules' fixtures. */
declare module 'bundled:rule-examples' {
  import type { RuleFixture } from '@yurt-toolkit/core/catalogue';

  const examples: Readonly<Record<string, RuleFixture | undefined>>;
  export default examples;
}
