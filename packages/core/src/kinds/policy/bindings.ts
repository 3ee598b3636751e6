// Finds the policies in a scope, each with a binding and its parameters.
import {
  kubernetesShape,
  newestKubernetes,
  type ValidatingAdmissionPolicy,
  type ValidatingAdmissionPolicyBinding,
} from '@yurt-toolkit/schemas';
import { type BoundPolicy, matchesSelector, type StringMap } from '../../kubernetes/index.js';
import { getOrMake, groupBy, mapAt, quote, textAt } from '../../model/index.js';
import { checkStructure } from '../../schema/index.js';
import { latestOfEach, type ObjectEntry, qualifiedKind } from '../shared/objects.js';
import type { Scope } from '../shared/scope.js';

export const policyKind = 'ValidatingAdmissionPolicy';
export const bindingKind = 'ValidatingAdmissionPolicyBinding';

export interface PolicyInScope {
  readonly entry: ObjectEntry;
  /** Absent if the policy or its binding has faults. */
  readonly bound?: BoundPolicy;
}

/** Those of the input and of the settings. A cluster judges by its own. */
export function policiesFor(namespace: string, scope: Scope): PolicyInScope[] {
  const entries = objectsOf(policyKind, scope).filter(({ place }) => place);
  if (entries.length === 0) return [];
  const bindings = groupBy(objectsOf(bindingKind, scope), ({ value }) => [
    textAt(value, ['spec', 'policyName']),
  ]);
  return entries.flatMap((entry) =>
    (bindings.get(entry.name) ?? []).map((bindingEntry) => {
      const policy = (soundValue(entry, policyKind) as ValidatingAdmissionPolicy | null)?.spec;
      const binding = (soundValue(bindingEntry, bindingKind) as Binding | null)?.spec;
      if (policy === undefined || binding === undefined) return { entry };
      const params = paramsOf({ policy, binding }, namespace, scope);
      return { entry, bound: { policy, binding, params } };
    }),
  );
}

type Binding = ValidatingAdmissionPolicyBinding;

function objectsOf(kind: string, scope: Scope): readonly ObjectEntry[] {
  const given = scope.policyObjects(kind);
  return given.length === 0
    ? scope.objects(kind)
    : latestOfEach([...given, ...scope.objects(kind)]);
}

const soundValues = new WeakMap<object, unknown>();

/** Null if a field is unknown or of the wrong type. */
function soundValue({ value }: ObjectEntry, kind: typeof policyKind | typeof bindingKind): unknown {
  return getOrMake(soundValues, value, () => {
    const target = { openyurt: 'embedded', kubernetes: newestKubernetes } as const;
    const checked = checkStructure({ spec: value.spec }, kubernetesShape(kind), target);
    return checked.findings.length === 0 ? checked.value : null;
  });
}

function paramsOf(
  { policy: { paramKind }, binding: { paramRef } }: Omit<BoundPolicy, 'params'>,
  namespace: string,
  scope: Scope,
): BoundPolicy['params'] {
  if (paramKind === undefined || paramRef === undefined) return [null];
  const kind = qualifiedKind(paramKind.apiVersion ?? '', paramKind.kind ?? '');
  if (kind === 'Secret')
    return { unknown: 'its parameters are a Secret, whose values are not read' };
  const { name, selector } = paramRef;
  const home = paramRef.namespace || namespace;
  const wanted = objectsOf(kind, scope).filter((entry) =>
    name
      ? entry.name === name
      : matchesSelector(selector, mapAt(entry.value, ['metadata', 'labels']) as StringMap),
  );
  const atHome = wanted.filter((entry) => entry.namespace === home);
  // One that names no namespace has none, or gets it when it is applied.
  const found =
    atHome.length > 0
      ? atHome
      : wanted.filter(({ value }) => !textAt(value, ['metadata', 'namespace']));
  if (found.length > 0) return found.map(({ value }) => value);
  if (paramRef.parameterNotFoundAction === 'Allow' && scope.knowsAll(kind, home, name)) return [];
  const what = name ? `the ${kind} ${quote(name)}` : `a ${kind} that its selector matches`;
  return {
    unknown: `its parameters, ${what} in the namespace ${quote(home)}, are not in the input`,
  };
}
