import { type ApiResource, builtIn, groupOf, keyText, type ObjectKey } from '@yurt-toolkit/cluster';
import { createScope, planNameOf, type Scope, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import { controllerOf, type LiveObject, type NodeSource } from '@yurt-toolkit/core/live';
import { deepEqual, memoize, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import { type Cache, stubOf } from '../../runtime/cache.js';
import type { ControllerContext } from '../../runtime/controller.js';
import type { StoredKind } from '../../runtime/crds.js';
import { byNamespace, type ChangeListener, type Index } from '../../runtime/store.js';
import {
  controllerKey,
  gatherMilliseconds,
  readResource,
  type Watched,
  withoutBookkeeping,
} from '../shared/index.js';
import { nodesByPool, noPool, poolOf, trimNode } from '../shared/nodes.js';
import { Backlog } from './backlog.js';
import { isChild, trimWorkload } from './children.js';
import { type Dialect, dialectOf } from './dialects.js';

export type WorkloadKind = 'YurtAppSet' | 'YurtAppDaemon';

const anyPlan = '*';
const byPlan: Index = (owner) => {
  const name = planNameOf(owner);
  return name === undefined ? [] : [anyPlan, name];
};

/** The cluster as one controller sees it. It queues each resource that a change concerns, and notes the change. */
export class View {
  readonly target: Target;
  readonly owners: Watched;
  readonly dialect: Dialect;
  readonly pools: Watched | undefined;
  readonly overriders: Watched | undefined;
  readonly plans: Watched | undefined;
  readonly deployments: Cache;
  readonly statefulSets: Cache;
  readonly revisions: Cache;
  readonly nodeSource: NodeSource = {
    inPool: (name) => this.nodes.lookUp(nodesByPool, name),
    all: () => this.nodes.list(),
  };
  private readonly nodes: Cache;
  private readonly backlogs = new Map<string, Backlog>();
  private builtScope: Scope | undefined;
  private isQueueing = false;

  constructor(
    readonly context: ControllerContext,
    kind: WorkloadKind,
  ) {
    const watch = (stored: StoredKind, listener: ChangeListener): Watched => {
      // An owner may list every pool, and most of its changes are our own writes of its status.
      const fetchesNews = stored.definition.kind === kind || undefined;
      const spec = { resource: stored.definition, trim: withoutBookkeeping, fetchesNews };
      return { ...stored, cache: context.watch(spec, listener) };
    };
    const pools = context.storedIfPresent('NodePool');
    const overriders = context.storedIfPresent('YurtAppOverrider');
    const plans = context.storedIfPresent('RolloutPlan');
    this.target = context.target;
    this.owners = watch(context.stored(kind), (before, after) =>
      context.enqueue((after ?? before)?.metadata ?? {}),
    );
    this.dialect = dialectOf(this.owners.definition);
    this.pools = pools && watch(pools, this.onScopeChange);
    this.overriders = overriders && watch(overriders, this.onScopeChange);
    this.plans =
      plans &&
      watch(plans, (before, after) =>
        this.enqueueFollowers((after ?? before)?.metadata.name ?? ''),
      );
    this.nodes = context.watch({ resource: builtIn.nodes, trim: trimNode }, this.onNodeChange);
    const watchChildren = (resource: ApiResource, trim = trimWorkload): Cache =>
      context.watch({ resource, trim }, this.onChildChange);
    this.deployments = watchChildren(builtIn.deployments);
    this.statefulSets = watchChildren(builtIn.statefulSets);
    this.revisions = watchChildren(builtIn.controllerRevisions, trimRevision);
  }

  /** The same object until a NodePool or an overrider changes in a way that a render can see. */
  get scope(): Scope {
    return (this.builtScope ??= this.scopeWith(
      [this.pools, this.overriders].flatMap((watched) => watched?.cache.list() ?? []),
    ));
  }

  /** As if there were nothing but these NodePools. */
  scopeOf(nodePools: Iterable<string>): Scope {
    return this.scopeWith([...nodePools].flatMap((name) => this.pools?.cache.get({ name }) ?? []));
  }

  /** The changes since the last call for this resource. The first call gives none. */
  takeBacklog(key: ObjectKey): Backlog {
    const backlog = this.backlogs.get(keyText(key)) ?? new Backlog();
    this.backlogs.set(keyText(key), new Backlog());
    return backlog;
  }

  dropBacklog(key: ObjectKey): void {
    this.backlogs.delete(keyText(key));
  }

  workloads(kind: string | undefined): Cache {
    return kind === 'StatefulSet' ? this.statefulSets : this.deployments;
  }

  /** Whether the NodePool is gone, while nodes still carry its label. */
  hasStrandedNodes(pool: string): boolean {
    const isGone = this.pools?.cache.get({ name: pool }) === undefined;
    return isGone && this.nodes.lookUp(nodesByPool, pool).length > 0;
  }

  overridersOf({ kind, metadata }: LiveObject): LiveObject[] {
    return (this.overriders?.cache.lookUp(byNamespace, metadata.namespace ?? '') ?? []).filter(
      (overrider) =>
        textAt(overrider, ['subject', 'kind']) === kind &&
        textAt(overrider, ['subject', 'name']) === metadata.name,
    );
  }

  private scopeWith(objects: LiveObject[]): Scope {
    objects.sort((left, right) => (left.metadata.name < right.metadata.name ? -1 : 1));
    return createScope(objects.flatMap(this.entriesOf), { complete: true });
  }

  private readonly entriesOf = memoize((object: LiveObject): ScopeEntry[] => {
    const { target } = this;
    const { apiVersion, kind, metadata } = object;
    const { definition } = (kind === 'NodePool' ? this.pools : this.overriders) ?? {};
    const read = (live: LiveObject): ScopeEntry['resource'] | undefined =>
      definition && readResource(live, definition, target).resource;
    // A pool with a malformed spec still exists, and keeps its workloads.
    const resource = read(object) ?? read({ apiVersion, kind, metadata });
    return resource ? [{ resource, target }] : [];
  });

  private readonly onScopeChange: ChangeListener = (before, after) => {
    const rendered = (object: LiveObject | undefined): unknown[] =>
      ['uid', 'generation', 'labels', 'annotations'].map((key) => valueAt(object?.metadata, [key]));
    if (deepEqual(rendered(before), rendered(after))) return;
    this.builtScope = undefined;
    const changed = after ?? before;
    for (const backlog of this.backlogs.values()) {
      if (changed?.kind === 'NodePool') backlog.nodePools.add(changed.metadata.name);
      else backlog.overriders = true;
    }
    this.enqueueAll();
  };

  private readonly onNodeChange: ChangeListener = (before, after) => {
    const presence = (node: LiveObject | undefined): unknown =>
      node && [node.metadata.labels, node.status];
    if (deepEqual(presence(before), presence(after))) return;
    const pools = [before, after].flatMap((node) => (node ? (poolOf(node) ?? noPool) : []));
    for (const key of this.enqueueFollowers(anyPlan)) {
      for (const pool of pools) this.backlogs.get(keyText(key))?.nodes.add(pool);
    }

    const left = before && poolOf(before);
    if (left === undefined || left === (after && poolOf(after))) return;
    if (this.pools?.cache.get({ name: left }) === undefined) this.enqueueAll();
  };

  private enqueueFollowers(plan: string): ObjectKey[] {
    const keys = this.owners.cache.lookUp(byPlan, plan).map(({ metadata }) => metadata);
    for (const key of keys) this.context.enqueue(key, gatherMilliseconds);
    return keys;
  }

  private enqueueAll(): void {
    // A list brings a thousand pools in one go.
    if (this.isQueueing) return;
    this.isQueueing = true;
    queueMicrotask(() => {
      this.isQueueing = false;
      for (const { metadata } of this.owners.cache.list()) {
        this.context.enqueue(metadata, gatherMilliseconds);
      }
    });
  }

  private readonly onChildChange: ChangeListener = (before, after) => {
    if (before && after && isChild(before) && isChild(after)) {
      if (before.fingerprint === after.fingerprint && deepEqual(before.progress, after.progress))
        return;
    }
    const keys = [before, after].flatMap(
      (child) => (child && controllerKey(child, this.owners.definition)) ?? [],
    );
    const isOrphan = after !== undefined && isChild(after) && controllerOf(after) === undefined;
    if (isOrphan) {
      const neighbours = this.owners.cache.lookUp(byNamespace, after.metadata.namespace ?? '');
      keys.push(...neighbours.map(({ metadata }) => metadata));
    }
    const pools = [before, after].flatMap((child) => (child && isChild(child) ? child.pool : []));
    for (const key of keys) {
      for (const pool of pools) this.backlogs.get(keyText(key))?.workloads.add(pool);
      this.context.enqueue(key, gatherMilliseconds);
    }
  };
}

/** Most revisions in a cluster are those of StatefulSets and DaemonSets. */
function trimRevision(revision: LiveObject): LiveObject {
  const owner = controllerOf(revision);
  const mayBeOurs = owner === undefined || groupOf(owner.apiVersion) === 'apps.openyurt.io';
  return mayBeOurs ? withoutBookkeeping(revision) : stubOf(revision);
}
