import {
  createScope,
  isRenderable,
  planNameOf,
  render,
  type Scope,
  type WorkloadResource,
} from '@yurt-toolkit/core/kinds';
import {
  controllerOf,
  isObserved,
  type LiveObject,
  revisionNumber,
  type Rollout,
  rolloutOf,
} from '@yurt-toolkit/core/live';
import { quote, Refusal, type Settings, textAt, titleOf } from '@yurt-toolkit/core/model';
import { definitionsOf, type Target } from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';
import type { ApiResource } from '../api/objects.js';
import { ClusterError } from '../errors/errors.js';
import { describeUnserved } from '../errors/status.js';
import { liveEntries, liveEntry } from '../facts/facts.js';
import type { Selection } from '../status/feeds.js';
import { readSnapshot, type Snapshot } from '../status/snapshot.js';
import { newestServed } from '../target/served.js';

/** A resource of one of the `workloadKinds`. */
export interface RolloutSubject {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** A resource with all that bears on its rollout, at one moment. */
export interface RolloutState {
  /** Such as `YurtAppSet shops/till`. */
  readonly title: string;
  readonly api: ApiResource;
  readonly object: LiveObject;
  readonly resource: WorkloadResource;
  readonly settings: Settings;
  readonly target: Target;
  readonly scope: Scope;
  readonly workloads: readonly LiveObject[];
  /** Oldest first. Undefined if RBAC hides them. */
  readonly revisions: readonly LiveObject[] | undefined;
  /** Undefined if it names no plan, or if its controller follows none. */
  readonly rollout: Rollout | undefined;
  readonly snapshot: Snapshot;
}

/** Where a subject is on one cluster, and how its state is made of what was read. */
export interface RolloutSource {
  readonly selection: Selection;
  readonly stateOf: (snapshot: Snapshot) => RolloutState;
}

export async function readRollout(
  client: ClusterClient,
  subject: RolloutSubject,
  settings: Settings,
): Promise<RolloutState> {
  const { selection, stateOf } = await rolloutSource(client, subject, settings);
  return stateOf(await readSnapshot(client, selection));
}

export async function rolloutSource(
  client: ClusterClient,
  { kind, namespace, name }: RolloutSubject,
  settings: Settings,
): Promise<RolloutSource> {
  const newest: ReadonlyMap<string, ApiResource> = await newestServed(client);
  const api = newest.get(kind);
  if (api === undefined) {
    const apiVersion = definitionsOf(kind).at(-1)?.apiVersion ?? '';
    throw new ClusterError('not-served', describeUnserved(kind, apiVersion));
  }
  const includes = (object: LiveObject): boolean =>
    object.kind === kind &&
    object.metadata.name === name &&
    object.metadata.namespace === namespace;
  const stateOf = (snapshot: Snapshot): RolloutState => {
    const object = snapshot.resources?.find(includes);
    if (object === undefined) {
      throw new Refusal(
        `There is no ${kind} ${quote(name)} in the namespace ${quote(namespace)}. Check the name and the namespace.`,
      );
    }
    const state = unplannedState(object, api, snapshot, settings);
    return { ...state, rollout: plannedRollout(state, newest.has('RolloutPlan')) };
  };
  const selection = { kinds: [api], namespaces: [namespace], includes, withRollouts: true };
  return { selection, stateOf };
}

function unplannedState(
  object: LiveObject,
  api: ApiResource,
  snapshot: Snapshot,
  settings: Settings,
): RolloutState {
  const title = titleOf(object);
  const { resource, target } = liveEntry(object, settings) ?? {};
  if (resource === undefined || target === undefined || !isRenderable(resource)) {
    throw new Refusal(`${title} is malformed. "kubectl yurt doctor" says where.`);
  }
  const { nodePools, overriders = [] } = snapshot;
  const entries = liveEntries([...(nodePools ?? []), ...overriders], settings);
  const isOwned = (child: LiveObject): boolean => controllerOf(child)?.uid === object.metadata.uid;
  return {
    title,
    api,
    object,
    resource,
    settings,
    target,
    scope: createScope(entries, { complete: nodePools !== undefined }),
    workloads: snapshot.workloads?.filter(isOwned) ?? [],
    revisions: snapshot.revisions
      ?.filter(isOwned)
      .sort((left, right) => revisionNumber(left) - revisionNumber(right)),
    rollout: undefined,
    snapshot,
  };
}

function plannedRollout(state: RolloutState, servesPlans: boolean): Rollout | undefined {
  const { title, object, resource, scope, target, workloads, revisions, snapshot } = state;
  const planName = planNameOf(resource);
  if (planName === undefined || target.openyurt !== 'embedded') return undefined;
  const { nodes, nodePools, rolloutPlans = servesPlans ? undefined : [] } = snapshot;
  const read = { rolloutplans: rolloutPlans, nodepools: nodePools, nodes };
  const [hidden] =
    Object.entries({ ...read, controllerrevisions: revisions }).find(([, list]) => !list) ?? [];
  if (hidden !== undefined) {
    throw new Refusal(
      `You may not list ${hidden}, which the rollout of ${title} depends on. Ask the cluster's administrator for that right.`,
    );
  }
  const revision = isObserved(object) ? textAt(object, ['status', 'currentRevision']) : undefined;
  return rolloutOf({
    resource,
    rendering: render(resource, scope, target, { revision }),
    scope,
    target,
    plan: rolloutPlans?.find(({ metadata }) => metadata.name === planName),
    workloads,
    revisions,
    nodes,
    now: Date.now(),
  });
}
