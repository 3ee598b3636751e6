import {
  hasTrait,
  type OverriderSubject,
  type ResourceOfKind,
  type YurtAppOverriderV1alpha1,
} from '@yurt-toolkit/schemas';
import { type Finding, quote, type Related, setTo, unknownChoice } from '../../model/index.js';
import { writtenForm } from '../app-set/stored-form.js';
import { knowsOf, namespaceOf } from '../shared/lookup.js';
import { isBetaSet, templateOf } from '../shared/render/resource.js';
import { type Context, nameOf, relatedTo, relatedToMeant, whereIn } from '../shared/rule.js';
import type { ScopeEntry } from '../shared/scope.js';
import { overridersNaming } from './render.js';

type SubjectKind = 'YurtAppSet' | 'YurtAppDaemon';

const rule = 'overrider-never-binds';
const boundVersion = 'apps.openyurt.io/v1alpha1';
const useTweaks = 'Move its entries to the workloadTweaks of a v1beta1 YurtAppSet.';

/** Reports why an overrider would never be applied. Otherwise gives its subject, if in scope. */
export function bindSubject(
  overrider: YurtAppOverriderV1alpha1,
  context: Context,
): ScopeEntry<ResourceOfKind<SubjectKind>> | undefined {
  const { scope, report } = context;
  const { subject, metadata } = overrider;
  const { kind, name } = subject;
  if (kind !== 'YurtAppSet' && kind !== 'YurtAppDaemon') {
    const path = ['subject', 'kind'];
    const message =
      'A subject without "kind" matches nothing. Add "YurtAppSet" or "YurtAppDaemon".';
    report(
      kind
        ? unknownChoice(path, kind, ['YurtAppSet', 'YurtAppDaemon'], rule)
        : { rule, path, message },
    );
    return undefined;
  }
  checkOnlyOverrider(overrider, kind, context);
  const entry = scope.find(kind, name, metadata.namespace);
  const ofSubject = subjectObstacle(kind, entry, context);
  const obstacle = ofSubject ?? versionObstacle(subject, context);
  if (obstacle !== undefined) {
    report({ ...obstacle, related: ofSubject && relatedTo(entry, 'The subject.') });
  } else if (entry === undefined) {
    // Offline, a scope lists only the sets that overriders name, which a misspelt subject is not.
    const related = relatedToSubject(overrider, context);
    if (related.length === 0 && !knowsOf(kind, scope)) return undefined;
    const message = `There is no ${kind} ${quote(name)} in this overrider's namespace ${whereIn(scope)}, so it changes nothing. Correct the name or the namespace.`;
    report({ rule: 'missing-subject', path: ['subject', 'name'], message, related });
  }
  return obstacle === undefined ? entry : undefined;
}

/** The set that the subject misses by a slip in its name, or by its namespace. */
function relatedToSubject(overrider: YurtAppOverriderV1alpha1, { scope }: Context): Related[] {
  const { kind, name } = overrider.subject;
  const isNear = ({ resource }: ScopeEntry): boolean =>
    resource.kind === kind &&
    (resource.metadata.name === name || namespaceOf(resource) === namespaceOf(overrider));
  const near = scope.workloadResources().filter(isNear);
  const byName = new Map(near.map((entry) => [entry.resource.metadata.name ?? '', entry]));
  return relatedToMeant(name, byName.keys(), (meant) => byName.get(meant));
}

function subjectObstacle(
  kind: SubjectKind,
  entry: ScopeEntry<ResourceOfKind<SubjectKind>> | undefined,
  context: Context,
): Finding | undefined {
  const path = ['subject'];
  // Left to `auto`, a subject is judged by the release that runs it, and so is what binds to it.
  const target = entry?.target ?? context.target;
  const resource = entry && writtenForm(entry.resource).resource;
  if (resource !== undefined && isBetaSet(resource)) {
    const message = `An overrider is never applied to a v1beta1 YurtAppSet. ${useTweaks}`;
    return { rule, path, message };
  }
  if (kind === 'YurtAppSet' && hasTrait(target, 'convertsAlphaSets')) {
    const message = `${nameOf(target)} runs every YurtAppSet as v1beta1, to which an overrider is never applied. ${useTweaks}`;
    return { rule, path, message };
  }
  const template = resource && templateOf(resource);
  const isStateful =
    template !== undefined && 'kind' in template && template.kind === 'StatefulSet';
  if (kind === 'YurtAppSet' && isStateful && hasTrait(target, 'overridesInWebhook')) {
    const message = `${nameOf(target)} applies overriders only to Deployments, and this subject makes StatefulSets. Use a patch in each of its pools.`;
    return { rule, path, message };
  }
  return undefined;
}

function versionObstacle(
  { apiVersion }: OverriderSubject,
  { target }: Context,
): Finding | undefined {
  if (apiVersion ? apiVersion === boundVersion : !hasTrait(target, 'overridesInWebhook')) {
    return undefined;
  }
  const path = ['subject', 'apiVersion'];
  if (apiVersion === 'apps.openyurt.io/v1beta1') {
    const message = `An overrider is applied only to v1alpha1 subjects. ${useTweaks}`;
    return { rule, path, message };
  }
  const message = `An overrider is matched by its subject's apiVersion too, so this one is never applied. Set it to ${quote(boundVersion)}.`;
  return {
    rule,
    path,
    message,
    repair: setTo(path, boundVersion, `Set to ${quote(boundVersion)}`),
  };
}

function checkOnlyOverrider(
  { subject, metadata }: YurtAppOverriderV1alpha1,
  kind: SubjectKind,
  { scope, report }: Context,
): void {
  const [first] = overridersNaming(kind, { ...metadata, name: subject.name }, scope);
  const { name = '' } = first?.resource.metadata ?? {};
  if (first === undefined || name === metadata.name) return;
  report({
    rule: 'second-overrider',
    path: ['subject', 'name'],
    message: `The ${kind} ${quote(subject.name)} already has the overrider ${quote(name)}, and can have only one. Move these entries there.`,
    related: relatedTo(first, 'The first overrider.', ['subject']),
  });
}
