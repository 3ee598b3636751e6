import type { ObjectEntry, Scope, ScopeEntry } from '@yurt-toolkit/core/kinds';
import { deepEqual } from '@yurt-toolkit/core/model';

/** Whether a scope still gives an answer that it gave before. */
type Check = (scope: Scope) => boolean;

/** A result that is kept for as long as the scope answers its questions in the same way. */
export class ScopedResult<T> {
  private kept: { readonly value: T; readonly checks: readonly Check[] } | undefined;

  get(scope: Scope, compute: (scope: Scope) => T): T {
    if (this.kept?.checks.every((holds) => holds(scope))) return this.kept.value;
    const checks = new Map<string, Check>();
    const value = compute(recording(scope, checks));
    this.kept = { value, checks: [...checks.values()] };
    return value;
  }

  forget(): void {
    this.kept = undefined;
  }
}

function recording(scope: Scope, checks: Map<string, Check>): Scope {
  const objectsBy = (
    question: readonly unknown[],
    ask: (scope: Scope) => readonly ObjectEntry[],
  ): readonly ObjectEntry[] => {
    const entries = ask(scope);
    checks.set(JSON.stringify(question), (later) => sameObjects(entries, ask(later)));
    return entries;
  };
  return {
    // The editor asks no cluster, so what is known of one never changes.
    ...scope,
    objects: (kind, namespace) =>
      objectsBy(['objects', kind, namespace], (one) => one.objects(kind, namespace)),
    objectsBeyond: (kind) => objectsBy(['beyond', kind], (one) => one.objectsBeyond(kind)),
    object: (kind, name, namespace) =>
      objectsBy(['object', kind, name, namespace], (one) =>
        [one.object(kind, name, namespace) ?? []].flat(),
      )[0],
    policyObjects: (kind) => objectsBy(['policy', kind], (one) => one.policyObjects(kind)),
    holdsOpenYurt() {
      const holds = scope.holdsOpenYurt();
      checks.set('holds', (later) => later.holdsOpenYurt() === holds);
      return holds;
    },
    workloadResources() {
      const entries = scope.workloadResources();
      checks.set('workloads', (later) => sameResources(entries, later.workloadResources()));
      return entries;
    },
    workloadsOnCluster() {
      const entries = scope.workloadsOnCluster();
      checks.set('cluster', (later) => sameResources(entries, later.workloadsOnCluster()));
      return entries;
    },
    get withVariables() {
      const entries = scope.withVariables;
      checks.set('variables', (later) => sameResources(entries ?? [], later.withVariables ?? []));
      return entries;
    },
    get edgex() {
      const { edgex } = scope;
      checks.set(
        'edgex',
        ({ edgex: later }) =>
          later?.catalogue === edgex?.catalogue && deepEqual(later?.frameworks, edgex?.frameworks),
      );
      return edgex;
    },
    all(kind) {
      const entries = scope.all(kind);
      checks.set(kind, (later) => sameResources(entries, later.all(kind)));
      return entries;
    },
    find(kind, name, namespace) {
      const entry = scope.find(kind, name, namespace);
      const check: Check = (later) =>
        later.find(kind, name, namespace)?.resource === entry?.resource;
      checks.set(JSON.stringify([kind, name, namespace]), check);
      return entry;
    },
  };
}

/** A finding may point at an object, so one that has moved counts as changed. */
function sameObjects(left: readonly ObjectEntry[], right: readonly ObjectEntry[]): boolean {
  const isSame = ({ value, place }: ObjectEntry, other: ObjectEntry | undefined): boolean =>
    value === other?.value && place?.document.line === other.place?.document.line;
  return left.length === right.length && left.every((entry, index) => isSame(entry, right[index]));
}

/** An entry is made anew when its document moves, but its resource only when it is edited. */
function sameResources(left: readonly ScopeEntry[], right: readonly ScopeEntry[]): boolean {
  return (
    left.length === right.length &&
    left.every(({ resource }, index) => resource === right[index]?.resource)
  );
}
