import { shapeOfKubernetesObject } from '../../analyse-kubernetes.js';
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
  if (!all.some(({ ours }) => ours)) return [];
  return all.flatMap((object) =>
    rulesFor(object).flatMap((rule) => [...rule(object, all, applying)]),
  );
}

function rulesFor({ ours, value }: BuiltObject): readonly BuildRule[] {
  if (ours) return rules;
  const shape = shapeOfKubernetesObject(value);
  // The message would quote a part of a Secret's value.
  return shape && shape.name !== 'Secret' ? [unsetVariables] : [];
}
