// The objects that a pod may find, though neither the input nor the cluster has them yet.
import type { ReferredKind } from '../../kubernetes/index.js';
import { getOrMake, groupBy, holdsVariable, type Path, textAt } from '../../model/index.js';
import { makesConfigMap } from '../platform-admin/component-sets.js';
import { objectsAnywhere } from '../shared/lookup.js';
import type { ObjectEntry } from '../shared/objects.js';
import type { Scope } from '../shared/scope.js';

/** What Kubernetes makes itself. */
const builtIn: Partial<Record<ReferredKind, RegExp>> = {
  ConfigMap: /^kube-root-ca\.crt$/,
  ServiceAccount: /^default$/,
  PriorityClass: /^system-(cluster|node)-critical$/,
};

/** A kind whose objects stand for another, and the field that names it if its own name does not. */
type Maker = readonly [kind: string, path?: Path];

const makers: Partial<Record<ReferredKind, readonly Maker[]>> = {
  ConfigMap: [['Bundle.trust.cert-manager.io']],
  Secret: [
    ['SealedSecret.bitnami.com'],
    ['ExternalSecret.external-secrets.io', ['spec', 'target', 'name']],
    ['Certificate.cert-manager.io', ['spec', 'secretName']],
  ],
  // A claim binds to a volume of its class, whether or not that class is an object.
  StorageClass: [['PersistentVolume', ['spec', 'storageClassName']]],
};

/** Stands for a name that holds a variable, and so may be any. */
const anyName = '';

const indexes = new WeakMap<readonly ObjectEntry[], Map<string, ObjectEntry[]>>();

/** `namespace` is absent for a kind that has none. */
export function mayAppear(
  kind: ReferredKind,
  name: string,
  namespace: string | undefined,
  scope: Scope,
): boolean {
  if (builtIn[kind]?.test(name) || holdsVariable(name)) return true;
  if (kind === 'ConfigMap' && namespace && makesConfigMap(name, namespace, scope)) return true;
  const mayBeThere = (entry: ObjectEntry): boolean => mayBeIn(namespace, entry.namespace);
  return [[kind] as Maker, ...(makers[kind] ?? [])].some(([maker, path]) =>
    [scope.objects(maker), scope.objectsBeyond(maker)].some((entries) => {
      const byName = indexOf(entries, path);
      return [name, anyName].some((one) => byName.get(one)?.some(mayBeThere));
    }),
  );
}

/** Whether a Helm chart is installed there, whose objects the input does not show. */
export function hasChartIn(namespace: string | undefined, scope: Scope): boolean {
  const homes = [
    ...objectsAnywhere(scope, 'HelmRelease.helm.toolkit.fluxcd.io').map(
      (release) => textAt(release.value, ['spec', 'targetNamespace']) ?? release.namespace,
    ),
    ...objectsAnywhere(scope, 'Application.argoproj.io')
      .filter(({ value }) => /"(chart|helm)":/.test(JSON.stringify(value.spec ?? {})))
      .map(({ value }) => textAt(value, ['spec', 'destination', 'namespace'])),
  ];
  return homes.some((home) => mayBeIn(namespace, home));
}

function mayBeIn(namespace: string | undefined, home: string | undefined): boolean {
  return namespace === undefined || home === undefined || home === namespace || holdsVariable(home);
}

function indexOf(entries: readonly ObjectEntry[], path?: Path): Map<string, ObjectEntry[]> {
  const keysOf = ({ name, value }: ObjectEntry): string[] => {
    const made = (path && textAt(value, path)) || name;
    return [holdsVariable(made) ? anyName : made];
  };
  return getOrMake(indexes, entries, () => groupBy(entries, keysOf));
}

export function* namesOf(entries: readonly ObjectEntry[]): Iterable<string> {
  for (const { name } of entries) yield name;
}
