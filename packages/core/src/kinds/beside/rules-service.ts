import type { Service } from '@yurt-toolkit/schemas';
import type { StringMap } from '../../kubernetes/index.js';
import { holdsVariable, mapAt, ownValue, quote, suggest } from '../../model/index.js';
import { writtenForm } from '../app-set/stored-form.js';
import { lookupBy, namespaceOf, objectsAnywhere } from '../shared/lookup.js';
import { podLabelsPath } from '../shared/render/keys.js';
import { wholePlanOf } from '../shared/render/render-plan.js';
import { templateOf, type WorkloadResource } from '../shared/render/resource.js';
import { type Context, relatedTo } from '../shared/rule.js';
import type { Scope } from '../shared/scope.js';
import { distinctRenders } from '../shared/workload-rules/distinct.js';
import { nameOfSet, type SetEntry, setsNamed } from './sets.js';

type Label = readonly [key: string, value: string];

/** Controllers add these, with a value that depends on the pool or on the pod. */
const addedKey = /openyurt\.io\/|^(statefulset|apps)\.kubernetes\.io\/|-hash$/;
const serviceSuffix = /-(svc|service|headless|lb|nodeport)$/;
const plainWorkloads = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Pod'];

const byNamespace = lookupBy<WorkloadResource>((set) => [namespaceOf(set)]);
const byLabel = lookupBy<WorkloadResource>((set) =>
  Object.entries(templateLabels(set)).map((label) => [namespaceOf(set), ...label].join(' ')),
);

export function checkSelection(service: Service, namespace: string, context: Context): void {
  const { scope, report } = context;
  const wanted = Object.entries(service.spec?.selector ?? {}).filter(
    ([key]) => !addedKey.test(key),
  );
  if (wanted.length === 0 || service.spec?.type === 'ExternalName') return;
  const selects = (labels: StringMap): boolean => wanted.every((label) => has(labels, label));
  const sets = scope.workloadResources();
  const [fewest = []] = wanted
    .map((label) => byLabel(sets, [namespace, ...label].join(' ')))
    .sort((left, right) => left.length - right.length);
  if (fewest.some(({ resource }) => selects(templateLabels(resource)))) return;

  const name = service.metadata?.name ?? '';
  const [meant] = [
    ...setsNamed(name, namespace, scope),
    ...setsNamed(name.replace(serviceSuffix, ''), namespace, scope),
    ...byNamespace(sets, namespace).filter(({ resource }) => isNearly(wanted, resource)),
  ];
  if (meant === undefined || labelsOfPlainPods(scope).some(selects)) return;
  // Only a patch can give a pod a label that its template lacks.
  const others = byNamespace(sets, namespace).filter(({ resource }) => mayPatchLabels(resource));
  if ([meant, ...others].some((set) => maySelect(wanted, set, scope))) return;

  const labels = templateLabels(meant.resource);
  const [key = '', value = ''] = wanted.find((label) => !has(labels, label)) ?? [];
  const actual = ownValue(labels, key);
  const cause = actual === undefined ? 'lack that label' : `have ${quote(actual)}`;
  report({
    rule: 'service-selects-no-pod',
    path: ['spec', 'selector', key],
    message: `This Service selects no pod of the ${nameOfSet(meant)}: it wants ${quote(key)} to be ${quote(value)}, and the pods ${cause}. Make the selector and the pods' labels agree.`,
    related: relatedTo(meant, 'The set.'),
  });
}

function has(labels: StringMap, [key, value]: Label): boolean {
  const actual = ownValue(labels, key);
  return actual === value || holdsVariable(actual);
}

function templateLabels(set: WorkloadResource): StringMap {
  const template = templateOf(writtenForm(set).resource);
  return mapAt(template, podLabelsPath) as StringMap;
}

/** Whether each label is the template's, but for a slip in its key or in its value. */
function isNearly(wanted: readonly Label[], set: WorkloadResource): boolean {
  const labels = templateLabels(set);
  return wanted.every(([key, value]) => {
    const actual = ownValue(labels, key);
    if (actual !== undefined) return suggest(value, [actual])?.certain;
    return labels[suggest(key, Object.keys(labels))?.word ?? ''] === value;
  });
}

function mayPatchLabels({ spec }: WorkloadResource): boolean {
  return /"patch(es)?":.*(metadata|labels)/.test(JSON.stringify(spec ?? {}));
}

function maySelect(
  wanted: readonly Label[],
  { resource, target }: SetEntry,
  scope: Scope,
): boolean {
  const plan = wholePlanOf(resource, scope, target);
  const renders = plan ? distinctRenders(plan) : [];
  if (renders.length === 0) return true;
  return renders.some(({ group, build }) => {
    const labels = mapAt(build.workload, podLabelsPath) as StringMap;
    // Where the pools are unknown, so is a label that is made from a pool's name.
    const isOpen = ([key]: Label): boolean =>
      group.pools.length === 0 && ownValue(labels, key) !== ownValue(templateLabels(resource), key);
    return wanted.every((label) => has(labels, label) || isOpen(label));
  });
}

function labelsOfPlainPods(scope: Scope): StringMap[] {
  return plainWorkloads.flatMap((kind) =>
    objectsAnywhere(scope, kind).map(
      ({ value }) =>
        mapAt(value, kind === 'Pod' ? ['metadata', 'labels'] : podLabelsPath) as StringMap,
    ),
  );
}
