import { workloadKinds } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { lookupBy, namespaceOf } from '../shared/lookup.js';
import type { WorkloadResource } from '../shared/render/resource.js';
import type { Scope, ScopeEntry } from '../shared/scope.js';

export type SetEntry = ScopeEntry<WorkloadResource>;

const byName = lookupBy<WorkloadResource>((set) => [
  `${namespaceOf(set)}/${set.metadata.name ?? ''}`,
]);

/** The sets and daemons of the input that have a name. */
export function setsNamed(name: string, namespace: string, scope: Scope): readonly SetEntry[] {
  return byName(scope.workloadResources(), `${namespace}/${name}`);
}

/** Those of the input, or else the cluster's. */
export function knownSetsNamed(name: string, namespace: string, scope: Scope): readonly SetEntry[] {
  const written = setsNamed(name, namespace, scope);
  if (written.length > 0 || !scope.seesCluster) return written;
  return workloadKinds.flatMap((kind) => scope.find(kind, name, namespace) ?? []);
}

export function nameOfSet({ resource }: SetEntry): string {
  return `${resource.kind} ${quote(resource.metadata.name ?? '')}`;
}
