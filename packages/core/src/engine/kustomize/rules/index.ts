import type { Applying } from '../applying.js';
import { nullFields, unsetVariables } from './applying.js';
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
  unsetVariables,
  nullFields,
];

/** Finds what kustomize and the deployer do to resources that they do not know. */
export function checkBuilt(all: readonly BuiltObject[], applying: Applying): BuildFinding[] {
  return all
    .filter(({ ours }) => ours)
    .flatMap((object) => rules.flatMap((rule) => [...rule(object, all, applying)]));
}
