import type { Resource } from '@yurt-toolkit/schemas';
import type { Path } from '../../../model/index.js';
import type { Context } from '../rule.js';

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
