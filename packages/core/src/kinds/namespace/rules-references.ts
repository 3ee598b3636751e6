import { type Reference, referencesOf, type ReferredKind } from '../../kubernetes/index.js';
import {
  type Finding,
  getOrMake,
  holdsVariable,
  mapAt,
  quote,
  type Report,
  suggest,
  suggestOr,
} from '../../model/index.js';
import { namespaceOf } from '../shared/lookup.js';
import { isClusterScoped } from '../shared/objects.js';
import type { RenderPlan } from '../shared/render/render-plan.js';
import { relatedTo } from '../shared/rule.js';
import type { Scope } from '../shared/scope.js';
import type { RenderRule } from '../shared/workload-rules/distinct.js';
import type { PoolGroup } from '../shared/workload-rules/pool-groups.js';
import { hasChartIn, mayAppear, namesOf } from './made-elsewhere.js';
import { forRealPods } from './shared.js';

interface Traits {
  /** Whether the API server refuses the pod, and not just the kubelet or the scheduler. */
  readonly isRefused: boolean;
  readonly consequence: string;
}

const neverStart = { isRefused: false, consequence: 'the pods never start' };
const stayPending = { isRefused: false, consequence: 'the pods stay Pending' };
const areRefused = { isRefused: true, consequence: 'Kubernetes refuses the pods' };

const traits: Record<ReferredKind, Traits> = {
  ConfigMap: neverStart,
  Secret: neverStart,
  ServiceAccount: areRefused,
  PersistentVolumeClaim: stayPending,
  PriorityClass: areRefused,
  RuntimeClass: areRefused,
  StorageClass: stayPending,
};

const mostSearches = 20;

/** It makes Secrets only once a pod has mounted one of its volumes. */
const secretsStoreDriver = 'secrets-store.csi.k8s.io';

export const checkReferences: RenderRule = (plan, { scope }) => {
  const namespace = namespaceOf(plan.resource);
  const homeOf = (kind: string): string | undefined =>
    isClusterScoped(kind) ? undefined : namespace;
  const isInSight = (kind: string): boolean => scope.objects(kind, homeOf(kind)).length > 0;
  if (!scope.seesCluster && !Object.keys(traits).some(isInSight)) return undefined;
  const absence = new Absence(plan, scope);
  return forRealPods(plan, (workload, report, render) => {
    if (!hasAllItsPatches(render.group, plan)) return;
    const volumes = workload.spec?.template?.spec?.volumes;
    const makesSecrets = volumes?.some(({ csi }) => csi?.driver === secretsStoreDriver);
    const missing = new Set<string>();
    for (const reference of referencesOf(workload)) {
      const { kind, name } = reference;
      if (scope.object(kind, name, homeOf(kind))) checkKeys(reference, namespace, scope, report);
      else if (!missing.has(`${kind}/${name}`) && !(makesSecrets && kind === 'Secret')) {
        missing.add(`${kind}/${name}`);
        const finding = absence.findingFor(reference, homeOf(kind), render.group.example.name);
        if (finding) report(finding);
      }
    }
  });
};

/** A template often has a name that patches replace, so a pool that may get others is passed over. */
function hasAllItsPatches({ example, pools }: PoolGroup, { tweaks, steps }: RenderPlan): boolean {
  if (pools.length === 0) return steps.every(({ action }) => action !== 'patch');
  if (pools.some(({ entry }) => entry) || example.entry) return true;
  return !tweaks.some(({ selector, patches }) => selector && patches.length > 0);
}

function checkKeys(reference: Reference, namespace: string, scope: Scope, report: Report): void {
  const { kind, name, keys } = reference;
  if (keys.length === 0) return;
  const keysIn = (object: unknown): string[] =>
    ['data', 'binaryData'].flatMap((field) => Object.keys(mapAt(object, [field])));
  const entry = scope.object(kind, name, namespace);
  const present = keysIn(entry?.value);
  // An object that is written empty is there for a controller to fill.
  if ((present.length === 0 && entry?.place) || present.some(holdsVariable)) return;
  for (const { key, field } of keys) {
    if (present.includes(key)) continue;
    // Applying an object keeps the keys that others have added to it.
    const stored = scope.storedObjects(kind, namespace).find((one) => one.name === name);
    if (keysIn(stored?.value).includes(key)) continue;
    const next = suggestOr(key, present, 'Add it, or set "optional: true".');
    const message = `The ${kind} ${quote(name)} has no key ${quote(key)}, so the pods never start. ${next}`;
    const related = relatedTo(entry, `The ${kind}.`);
    report({ rule: 'missing-key', path: field.path, message, related });
  }
}

/** Decides whether an object that the scope lacks is really missing. */
class Absence {
  private readonly inOtherPools = new Map<string, boolean>();
  private readonly suggestions = new Map<string, string | undefined>();

  constructor(
    private readonly plan: RenderPlan,
    private readonly scope: Scope,
  ) {}

  findingFor(
    reference: Reference,
    namespace: string | undefined,
    pool: string,
  ): Finding | undefined {
    const { scope } = this;
    const { kind, name, field, isForPulling } = reference;
    const isCertain = scope.knowsAll(kind, namespace, name);
    if (!isCertain && (scope.seesCluster || scope.objects(kind, namespace).length === 0)) {
      return undefined;
    }
    if (mayAppear(kind, name, namespace, scope)) return undefined;
    const isOfFamily = this.existsForOtherPools(kind, name.split(pool), namespace);
    const meant = isOfFamily ? undefined : this.likelyMeant(kind, name, namespace);
    // Most Secrets are kept out of Git, and so is what a chart makes. That some objects are there
    // then says nothing of the others.
    const isEvident = isCertain || isOfFamily || meant !== undefined;
    if (!isEvident && (kind === 'Secret' || hasChartIn(namespace, scope))) return undefined;

    const { isRefused, consequence } = traits[kind];
    const home = namespace === undefined ? '' : ` in the namespace ${quote(namespace)}`;
    const where = isCertain ? 'The cluster has' : 'The input has';
    const effect = isForPulling ? 'images are pulled without it' : consequence;
    const next = meant ? `Did you mean ${quote(meant)}?` : 'Create it, or correct the name.';
    return {
      rule: 'missing-reference',
      path: field.path,
      message: `${where} no ${kind} ${quote(name)}${home}, so ${effect}. ${next}`,
      severity: isCertain && isRefused ? 'error' : undefined,
      related: meant ? relatedTo(scope.object(kind, meant, namespace), `The ${kind}.`) : [],
    };
  }

  /** `parts` are those of a name before and after the pool's. */
  private existsForOtherPools(kind: string, parts: string[], namespace?: string): boolean {
    if (parts.length === 1) return false;
    return getOrMake(this.inOtherPools, [kind, ...parts].join('/'), () =>
      this.plan.pools.some(({ name }) => this.scope.object(kind, parts.join(name), namespace)),
    );
  }

  private likelyMeant(kind: string, name: string, namespace?: string): string | undefined {
    const key = `${kind}/${name}`;
    // Each search reads all names, and a fault in many pools is shown with the words for the first.
    if (!this.suggestions.has(key) && this.suggestions.size < mostSearches) {
      const likely = suggest(name, namesOf(this.scope.objects(kind, namespace)));
      this.suggestions.set(key, likely?.certain ? likely.word : undefined);
    }
    return this.suggestions.get(key);
  }
}
