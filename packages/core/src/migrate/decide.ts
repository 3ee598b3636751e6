import type { Runtime, YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import type { Source } from '../engine/index.js';
import { isError, type Scope } from '../kinds/index.js';
import type { Fields } from '../kinds/shared/conversion/fields.js';
import { nameOf } from '../kinds/shared/rule.js';
import { groupBy, quote, quoteSome, type RuleId, runtimeName, valueAt } from '../model/index.js';
import {
  type AreApart,
  type Candidate,
  type Decision,
  identityAs,
  mayMeet,
  ranUnder,
  subjectsOf,
} from './candidates.js';
import { amended, type Draft, isRefusal, loss, refusal, refused, type Remark } from './draft.js';
import { type KustomizedOf, kustomizeObstacles } from './kustomized.js';
import type { Omission } from './left-out.js';
import { errorsIn, migrateObject } from './migrate-object.js';
import { migratedKindOf } from './migrated-kind.js';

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

export function isMigrated(decision: Decision): decision is Decision & { draft: Draft } {
  return decision.draft !== undefined && !decision.draft.remarks.some(isRefusal);
}

/** A decision for each resource. An overrider that goes with its subject has none of its own. */
export function decide(candidates: readonly Candidate[], context: DecisionContext): Decision[] {
  const { to } = context;
  const subjects = subjectsOf(candidates, context.areApart);
  const strays = [...subjects.keys()].filter((overrider) => subjects.get(overrider)?.length === 0);
  const overridersOf = groupBy(
    subjects.keys(),
    (overrider) => subjects.get(overrider)?.filter((one) => becomesBetaSet(one, to)) ?? [],
  );
  const bound = new Set([...overridersOf.values()].flat());
  // A slip in an overrider's subject or kind hides what it is for.
  const misspelt = [...strays, ...candidates.filter(({ kind }) => kind === undefined)]
    .filter((one) => faultsOf(one, 'resource').length > 0)
    .map(({ analysis }) => analysis.document.text);
  const unreadable = [...context.unreadable, ...misspelt];
  const omissions = groupBy(context.omissions, ({ candidate }) => [candidate]);
  const nameClashOf = nameClashFinder(candidates, context);
  return candidates
    .filter((candidate) => !bound.has(candidate))
    .map((candidate) => {
      const { definition } = candidate.object;
      const wanted = definition && migratedKindOf(definition, to);
      const overriders = overridersOf.get(candidate) ?? [];
      const [overrider] = overriders;
      const obstacles = [
        ...faultsOf(candidate, 'resource'),
        ...(overrider ? faultsOf(overrider, 'overrider') : []),
        ...dependencies(candidate, overriders, strays, { ...context, unreadable }),
        ...nameClashOf(candidate),
      ];
      const decision = { candidate, overrider, wanted };
      const draft = obstacles.length > 0 ? refused(obstacles) : draftFor(decision, context);
      if (draft === undefined || draft.remarks.some(isRefusal)) return { ...decision, draft };
      const parts = becomesBetaSet(candidate, to) ? [candidate, ...overriders] : [];
      const omitted = parts.flatMap((part) => omissions.get(part) ?? []);
      const guessed = overrider ? guesses(candidate, overrider, subjects, context) : [];
      const whole = amended(draft, {
        remarks: [...omitted.map(({ remark }) => remark), ...guessed],
      });
      const losses = context.allowLoss ? [] : whole.remarks.filter(({ isLoss }) => isLoss);
      const unsafe = [
        ...kustomizeObstacles(decision, context.kustomizedOf),
        ...losses.map(unallowed),
      ];
      return { ...decision, draft: unsafe.length > 0 ? refused(unsafe) : whole };
    });
}

function unallowed(remark: Remark): Remark {
  const message = `${remark.message} To migrate it all the same, add --allow-data-loss.`;
  return { ...remark, severity: 'error', message };
}

/** Only a kustomization shows that namesakes share an overrider. It may be for just one of them. */
function guesses(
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

function becomesBetaSet({ object: { definition } }: Candidate, to: Runtime): boolean {
  const wanted = definition && migratedKindOf(definition, to);
  const isBetaSet = wanted?.kind === 'YurtAppSet' && wanted.version === 'v1beta1';
  return isBetaSet && definition !== wanted && definition?.kind !== 'YurtAppOverrider';
}

function draftFor(decision: Decision, context: DecisionContext): Draft | undefined {
  const { candidate, overrider, wanted } = decision;
  const { resource, value } = candidate.object;
  const release = ranUnder(candidate);
  if (resource === undefined || release === undefined) return undefined;
  const variables = candidate.object.variables === true || overrider?.object.variables === true;
  const from = { ...release, variables };
  const to = { ...from, openyurt: context.to };
  if (wanted === undefined) {
    const message = `${nameOf(to)} has no ${resource.kind}, and nothing that takes its place. Remove it, or stay on ${runtimeName(from.openyurt)}.`;
    return refused([refusal(['kind'], message)]);
  }
  if (resource.kind === 'YurtAppOverrider' && wanted.kind !== resource.kind) {
    const { kind = 'subject', name } = resource.subject;
    const message = `An overrider becomes tweaks of its subject, and the input has no v1alpha1 ${kind} ${quote(name)} in its namespace. Pass both files at once or, if the subject is v1beta1 already, write the entries as its workloadTweaks.`;
    return refused([refusal(['subject', 'name'], message)]);
  }
  const job = {
    written: value as Fields,
    resource,
    overrider: overrider?.object.resource as YurtAppOverriderV1alpha1 | undefined,
    scope: context.scopeOf(candidate.source),
    settings: candidate.source.settings,
    from,
    to,
  };
  const draft = migrateObject(job, wanted);
  // A base is judged through its overlays, which `validate` does.
  const isWhole = context.kustomizedOf(candidate.source.file) === undefined;
  const errors = draft === undefined && isWhole ? errorsIn(job) : [];
  return errors.length > 0 ? refused(errors) : draft;
}

/** What keeps a resource from being read as its author meant it. */
function faultsOf({ analysis, object }: Candidate, source: Remark['source']): Remark[] {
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
function dependencies(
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

/** Two resources of different kinds may share a name, which two YurtAppSets that meet may not. */
function nameClashFinder(
  candidates: readonly Candidate[],
  { to, scopeOf }: DecisionContext,
): (candidate: Candidate) => Remark[] {
  const endsAsSet = ({ kind, object: { definition } }: Candidate): boolean =>
    kind !== 'YurtAppOverrider' &&
    (definition && migratedKindOf(definition, to))?.kind === 'YurtAppSet';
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
