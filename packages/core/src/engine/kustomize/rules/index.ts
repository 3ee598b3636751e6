import { leftoverDirectives } from './directives.js';
import { labelsThatMissPods } from './labels.js';
import { replacedLists } from './lists.js';
import { renamedReferences } from './references.js';
import type { BuildFinding, BuildRule, BuiltObject } from './rule.js';

export type { BuildFinding, BuiltObject } from './rule.js';

const rules: readonly BuildRule[] = [
  replacedLists,
  leftoverDirectives,
  renamedReferences,
  labelsThatMissPods,
];

/** Finds what kustomize has done to resources whose templates it does not know. */
export function checkBuilt(all: readonly BuiltObject[]): BuildFinding[] {
  return all
    .filter(({ ours }) => ours)
    .flatMap((object) => rules.flatMap((rule) => [...rule(object, all)]));
}
