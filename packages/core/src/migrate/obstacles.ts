import type { Runtime } from '@yurt-toolkit/schemas';
import type { Source } from '../engine/index.js';
import { isError, type Scope } from '../kinds/index.js';
import { groupBy, quote, quoteSome, type RuleId, valueAt } from '../model/index.js';
import {
  type AreApart,
  becomesBetaSet,
  type Candidate,
  identityAs,
  mayMeet,
  wantedKindOf,
} from './candidates.js';
import { loss, refusal, type Remark } from './draft.js';
import type { KustomizedOf } from './kustomized.js';
import type { Omission } from './left-out.js';

// What keeps a resource from being migrated, before any draft of it is made.

export interface DecisionContext {
  readonly to: Runtime;
  readonly scopeOf: (source: Source) => Scope;
  readonly areApart: AreApart;
  readonly kustomizedOf: KustomizedOf;
  /** The texts of the documents that could not be read. */
  readonly unreadable: readonly string[];
  readonly omissions: readonly Omission[];
  readonly allowLoss: boolean;
}

/** They say that a release does not run the resource, which is what a migration is for. */
const aboutVersions = new Set<RuleId>(['kind-not-served', 'version-not-served', 'no-controller']);

/** What keeps a resource from being read as its author meant it. */
export function faultsOf({ analysis, object }: Candidate, source: Remark['source']): Remark[] {
  const errors = object.findings
    .filter((one) => isError(one) && !aboutVersions.has(one.rule))
    .map((one): Remark => ({ ...one, source, severity: 'error' }));
  for (const { rule, path, message, span } of analysis.reindented?.findings ?? []) {
    errors.push({ rule, path, message, span, source, severity: 'error' });
  }
  if (errors.length > 0 || (object.resource && !analysis.reindented)) return errors;
  const message =
    'This cannot be migrated until it reads as it is meant. Run "kubectl yurt validate --fix" on it first.';
  return [{ ...refusal(['kind'], message), source }];
}

/** A set that went without its overrider would lose the overrides unnoticed. */
export function overriderObstacles(
  candidate: Candidate,
  overriders: readonly Candidate[],
  strays: readonly Candidate[],
  { to, unreadable }: DecisionContext,
): Remark[] {
  if (!becomesBetaSet(candidate, to)) return [];
  if (overriders.length > 1) {
    const files = overriders.map(({ source }) => quote(source.file)).join(', ');
    const message = `It is the subject of ${overriders.length} YurtAppOverriders (in ${files}), and a set can take over only one. Merge them, or migrate a copy of it with each.`;
    return [refusal(['metadata', 'name'], message)];
  }
  if (overriders.length > 0) return [];
  const path = ['status', 'overriderRef'];
  const recorded = valueAt(candidate.object.value, path);
  if (typeof recorded === 'string' && recorded !== '') {
    const message = `Its YurtAppOverrider ${quote(recorded)} is not in the input, so the overrides would be lost. Export that too, and pass both.`;
    return [refusal(path, message)];
  }
  const stray = strays.find((overrider) => mayMeet(overrider, candidate));
  if (stray !== undefined) {
    const message = `The YurtAppOverrider ${quote(stray.name)} in ${quote(stray.source.file)} names it, but only one of the two states a namespace. State it in both, or the overrides would be lost.`;
    return [refusal(['metadata', 'name'], message)];
  }
  const mayOverride = (text: string): boolean =>
    /YurtAppOver/i.test(text) && text.includes(candidate.name);
  const message =
    'A document that cannot be read seems to be its YurtAppOverrider. Correct that first, or its overrides would be lost.';
  return unreadable.some(mayOverride) ? [refusal(['metadata', 'name'], message)] : [];
}

/** Only a kustomization shows that namesakes share an overrider. It may be for just one of them. */
export function guessedSubjects(
  candidate: Candidate,
  overrider: Candidate,
  subjects: ReadonlyMap<Candidate, readonly Candidate[]>,
  { kustomizedOf }: DecisionContext,
): Remark[] {
  const namesakes = subjects.get(overrider)?.filter((one) => one !== candidate) ?? [];
  const isBuilt = ({ source }: Candidate): boolean =>
    (kustomizedOf(source.file)?.overlays.length ?? 0) > 0;
  if (namesakes.length === 0 || (isBuilt(candidate) && isBuilt(overrider))) return [];
  const files = quoteSome(namesakes.map(({ source }) => source.file));
  const message = `The YurtAppOverrider in ${quote(overrider.source.file)} also fits the resource of this name in ${files}. Each would get its overrides, although it may be meant for only one. Move it into the file of the subject that it is for.`;
  return [loss(['metadata', 'name'], message)];
}

/** Two resources of different kinds may share a name, which two YurtAppSets that meet may not. */
export function nameClashFinder(
  candidates: readonly Candidate[],
  { to, scopeOf }: DecisionContext,
): (candidate: Candidate) => Remark[] {
  const endsAsSet = (one: Candidate): boolean =>
    one.kind !== 'YurtAppOverrider' && wantedKindOf(one, to)?.kind === 'YurtAppSet';
  const namesakes = groupBy(candidates.filter(endsAsSet), (one) => [identityAs('YurtAppSet', one)]);
  return (candidate) => {
    if (candidate.kind === 'YurtAppSet' || !endsAsSet(candidate)) return [];
    const clashes = ({ kind, source }: Candidate): boolean =>
      kind !== candidate.kind && scopeOf(source) === scopeOf(candidate.source);
    const clashing = namesakes.get(identityAs('YurtAppSet', candidate))?.find(clashes);
    if (clashing === undefined) return [];
    const message = `As a YurtAppSet it would overwrite the ${clashing.kind ?? ''} of the same name in ${quote(clashing.source.file)}. Rename one of the two.`;
    return [refusal(['metadata', 'name'], message)];
  };
}
