import type { YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import type { Fields } from '../kinds/shared/conversion/fields.js';
import { nameOf } from '../kinds/shared/rule.js';
import { groupBy, quote, runtimeName } from '../model/index.js';
import {
  becomesBetaSet,
  type Candidate,
  type Decision,
  ranUnder,
  subjectsOf,
  wantedKindOf,
} from './candidates.js';
import { amended, type Draft, isRefusal, refusal, refused, type Remark } from './draft.js';
import { kustomizeObstacles } from './kustomized.js';
import { errorsIn, migrateObject } from './migrate-object.js';
import {
  type DecisionContext,
  faultsOf,
  guessedSubjects,
  nameClashFinder,
  overriderObstacles,
} from './obstacles.js';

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
      const wanted = wantedKindOf(candidate, to);
      const overriders = overridersOf.get(candidate) ?? [];
      const [overrider] = overriders;
      const obstacles = [
        ...faultsOf(candidate, 'resource'),
        ...(overrider ? faultsOf(overrider, 'overrider') : []),
        ...overriderObstacles(candidate, overriders, strays, { ...context, unreadable }),
        ...nameClashOf(candidate),
      ];
      const decision = { candidate, overrider, wanted };
      const draft = obstacles.length > 0 ? refused(obstacles) : draftFor(decision, context);
      if (draft === undefined || draft.remarks.some(isRefusal)) return { ...decision, draft };
      const parts = becomesBetaSet(candidate, to) ? [candidate, ...overriders] : [];
      const omitted = parts.flatMap((part) => omissions.get(part) ?? []);
      const guessed = overrider ? guessedSubjects(candidate, overrider, subjects, context) : [];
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
