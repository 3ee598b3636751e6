// What a migration would lose because a file of the repository is not in its input.
import { readIfPossible, type Source } from '../engine/index.js';
import { type Scope, selectedPools } from '../kinds/index.js';
import { selectorPath } from '../kinds/shared/render/keys.js';
import { quote } from '../model/index.js';
import {
  type AreApart,
  type Candidate,
  candidatesIn,
  readSource,
  scopeOfFiles,
  subjectsOf,
} from './candidates.js';
import { loss, type Remark } from './draft.js';

export interface Omission {
  readonly candidate: Candidate;
  readonly remark: Remark;
}

export function omissionsOf(
  inside: readonly Candidate[],
  others: readonly Source[],
  scopeOf: (source: Source) => Scope,
  areApart: AreApart,
): Omission[] {
  return [...partedOverriders(inside, others, areApart), ...unseenTaints(inside, others, scopeOf)];
}

function mentioning(word: string, sources: readonly Source[]): Source[] {
  return sources.filter((source) => readIfPossible(source).includes(word));
}

function partedOverriders(
  inside: readonly Candidate[],
  others: readonly Source[],
  areApart: AreApart,
): Omission[] {
  const hasOverrider = inside.some(({ kind }) => kind === 'YurtAppOverrider');
  if (!hasOverrider && mentioning('YurtAppOverrider', others).length === 0) return [];
  const outside = new Set(
    mentioning('apps.openyurt.io/v1alpha1', others).flatMap((one) => candidatesIn(readSource(one))),
  );
  return [...subjectsOf([...inside, ...outside], areApart)].flatMap(
    ([overrider, subjects]): Omission[] => {
      if (outside.has(overrider)) {
        const message = `Its YurtAppOverrider in ${quote(overrider.source.file)} is not in the input, so the overrides would be lost. Pass both files.`;
        const remark = loss(['metadata', 'name'], message);
        return subjects.map((candidate) => ({ candidate, remark }));
      }
      const left = subjects.find((subject) => outside.has(subject));
      if (left === undefined) return [];
      const message = `It is also for the subject in ${quote(left.source.file)}, which is not in the input and would lose the overrides. Pass that file too.`;
      const remark = loss({ source: 'overrider', path: ['subject', 'name'] }, message);
      return [{ candidate: overrider, remark }];
    },
  );
}

/** Where the input has NodePools, the others are taken for those of other environments. */
function unseenTaints(
  inside: readonly Candidate[],
  others: readonly Source[],
  scopeOf: (source: Source) => Scope,
): Omission[] {
  let around: Scope | undefined;
  return inside.flatMap((candidate) => {
    const { resource, target } = candidate.object;
    if (resource?.kind !== 'YurtAppDaemon' || target === undefined) return [];
    if (scopeOf(candidate.source).all('NodePool').length > 0) return [];
    around ??= scopeOfFiles(mentioning('taints', others).map((one) => readSource(one)));
    const tainted = selectedPools(resource, around, target).find(({ taints }) => taints.length > 0);
    const file = tainted?.entry?.place?.document.file;
    if (tainted === undefined || file === undefined) return [];
    const message = `The NodePool ${quote(tainted.name)} in ${quote(file)} has taints and is not in the input, so the result would not tolerate them. Give that file to --nodepools.`;
    return { candidate, remark: loss(selectorPath, message) };
  });
}
