import { once } from 'node:events';
import { edgexKeys, wellKnownKeys } from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { listAt, nodeLabel, textAt, valueAt } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { ListOptions } from '../api/list.js';
import { type ApiResource, withoutManagedFields } from '../api/objects.js';
import { pause } from '../connection/backoff.js';
import { type ClusterError, hasProblem, ifReadable } from '../errors/errors.js';
import { newestServed } from '../target/served.js';

/** What to report on. */
export interface Selection {
  readonly kinds: readonly ApiResource[];
  /** `undefined` stands for all of them. */
  readonly namespaces: readonly (string | undefined)[];
  readonly includes: (object: LiveObject) => boolean;
  /** Also reads what the planner of staged rollouts needs. */
  readonly withRollouts?: boolean;
}

type Role =
  | 'resources'
  | 'componentSets'
  | 'workloads'
  | 'nodePools'
  | 'nodes'
  | 'pods'
  | 'events'
  | 'overriders'
  | 'revisions'
  | 'rolloutPlans';

/** The objects that health is judged from. A role that RBAC hides is absent. */
export type Snapshot = Readonly<Partial<Record<Role, readonly LiveObject[]>>>;

interface Feed extends ListOptions {
  readonly role: Role;
  readonly resource: ApiResource;
}

/** Without these there is nothing to say. The others only add reasons. */
const essential: readonly Role[] = ['resources', 'workloads'];
const settleMilliseconds = 200;

async function feedsFor(client: ClusterClient, selection: Selection): Promise<Feed[]> {
  const { kinds, namespaces, withRollouts } = selection;
  const labelSelector = wellKnownKeys.poolLabel;
  const newest = await newestServed(client);
  const [nodePools, sets] = [newest.get('NodePool'), newest.get('YurtAppSet')];
  // The pods of an ordinary Deployment are in no pool.
  const hasPlain = kinds.some(({ apiVersion }) => apiVersion === 'apps/v1');
  const podSelector = hasPlain ? undefined : labelSelector;
  const feeds: Feed[] = [
    ...kinds.map((resource): Feed => ({ role: 'resources', resource })),
    { role: 'workloads', resource: builtIn.deployments, labelSelector, trim: leanWorkload },
    { role: 'workloads', resource: builtIn.statefulSets, labelSelector, trim: leanWorkload },
    { role: 'pods', resource: builtIn.pods, labelSelector: podSelector, trim: leanPod },
    { role: 'events', resource: builtIn.events, fieldSelector: 'type=Warning', trim: withoutSpec },
    { role: 'nodes', resource: builtIn.nodes, labelSelector: nodeLabel, metadataOnly: true },
  ];
  if (nodePools) feeds.push({ role: 'nodePools', resource: nodePools });
  const overriders = newest.get('YurtAppOverrider');
  if (overriders) feeds.push({ role: 'overriders', resource: overriders });
  if (sets && kinds.some(({ kind }) => kind === 'PlatformAdmin')) {
    feeds.push({ role: 'componentSets', resource: sets, labelSelector: edgexKeys.generateLabel });
  }
  return (withRollouts ? forRollouts(feeds, newest) : feeds).flatMap((feed) =>
    (feed.resource.namespaced ? namespaces : [undefined]).map((namespace) => ({
      trim: withoutManagedFields,
      ...feed,
      namespace,
    })),
  );
}

/** Only drift needs the whole of a workload, which as JSON takes a fraction of the memory. */
function leanWorkload(workload: LiveObject): LiveObject {
  const template = {
    metadata: valueAt(workload, ['spec', 'template', 'metadata']),
    spec: onlyImages(valueAt(workload, ['spec', 'template', 'spec'])),
  };
  const spec = { ...(valueAt(workload, ['spec']) as object), template };
  return { ...withoutManagedFields(workload), spec, json: JSON.stringify(workload) };
}

export function wholeWorkload(workload: LiveObject): LiveObject {
  return typeof workload.json === 'string' ? (JSON.parse(workload.json) as LiveObject) : workload;
}

function leanPod(pod: LiveObject): LiveObject {
  return { ...withoutManagedFields(pod), spec: onlyImages(pod.spec) };
}

function onlyImages(podSpec: unknown): object {
  const lean = (list: string): object[] =>
    listAt(podSpec, [list]).map((container) => ({
      name: textAt(container, ['name']),
      image: textAt(container, ['image']),
    }));
  return { containers: lean('containers'), initContainers: lean('initContainers') };
}

function withoutSpec(object: LiveObject): LiveObject {
  return { ...withoutManagedFields(object), spec: undefined };
}

/** The planner takes whole workloads, and asks the nodes themselves whether a pool is offline. */
function forRollouts(feeds: readonly Feed[], newest: ReadonlyMap<string, ApiResource>): Feed[] {
  const plans = newest.get('RolloutPlan');
  const all: Feed[] = [
    ...feeds
      .filter(({ role }) => role !== 'nodes')
      .map((feed) => (feed.role === 'workloads' ? { ...feed, trim: undefined } : feed)),
    { role: 'nodes', resource: builtIn.nodes, trim: onlyConditions },
    { role: 'revisions', resource: builtIn.controllerRevisions },
  ];
  if (plans) all.push({ role: 'rolloutPlans', resource: plans });
  return all;
}

function onlyConditions(node: LiveObject): LiveObject {
  return { ...withoutSpec(node), status: { conditions: valueAt(node, ['status', 'conditions']) } };
}

/**
 * Reads the resources before their workloads, so that a generation which a controller has reported
 * is never judged by workloads from before it acted.
 */
export async function readSnapshot(
  client: ClusterClient,
  selection: Selection,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const feeds = await feedsFor(client, selection);
  const contents = new Map<Feed, readonly LiveObject[] | undefined>();
  const read = async (feed: Feed): Promise<void> => {
    const list = client.list(feed.resource, { ...feed, signal });
    contents.set(feed, await (essential.includes(feed.role) ? list : ifReadable(list)));
  };
  const owners: readonly Role[] = ['resources', 'componentSets'];
  for (const owner of owners) {
    await Promise.all(feeds.filter(({ role }) => role === owner).map(read));
  }
  await Promise.all(feeds.filter(({ role }) => !owners.includes(role)).map(read));
  return gather(feeds, (feed) => contents.get(feed));
}

/** Yields a snapshot at first and after changes, and an error when the cluster is lost, until the signal fires. */
export async function* followSnapshots(
  client: ClusterClient,
  selection: Selection,
  signal: AbortSignal,
): AsyncGenerator<Snapshot | ClusterError> {
  const feeds = await feedsFor(client, selection);
  const changes = new EventTarget();
  const informers = new Map(feeds.map((feed) => [feed, new Informer(feed, changes)]));
  const all = [...informers.values()];
  const following = Promise.all(all.map((informer) => informer.follow(client, signal)));
  // It fails only when the signal fires or the client closes, maybe after the caller has left.
  following.catch(() => undefined);
  for (;;) {
    try {
      if (!all.some(({ isNews }) => isNews))
        await Promise.race([once(changes, 'change'), following]);
      await pause(settleMilliseconds, signal);
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    for (const informer of all) informer.isNews = false;
    const failure = all.find((informer) => informer.failure)?.failure;
    if (failure) yield failure;
    else if (all.every(({ hasAnswered }) => hasAnswered)) {
      yield gather(feeds, (feed) => informers.get(feed)?.objects?.values());
    }
  }
}

/** Keeps the objects of one feed up to date. */
class Informer {
  objects: Map<string, LiveObject> | undefined;
  failure: ClusterError | undefined;
  hasAnswered = false;
  isNews = false;

  constructor(
    private readonly feed: Feed,
    private readonly changes: EventTarget,
  ) {}

  async follow(client: ClusterClient, signal: AbortSignal): Promise<void> {
    const { feed } = this;
    for await (const event of client.watch(feed.resource, { ...feed, signal })) {
      if (event.type === 'LISTED') {
        this.objects = new Map(event.items.map((object) => [object.metadata.uid, object]));
        this.failure = undefined;
      } else if (event.type === 'FAILED') {
        const isHidden = hasProblem(event.error, 'forbidden', 'not-served');
        this.failure = isHidden && !essential.includes(feed.role) ? undefined : event.error;
      } else if (event.type === 'DELETED') {
        this.objects?.delete(event.object.metadata.uid);
      } else {
        this.objects?.set(event.object.metadata.uid, event.object);
      }
      this.hasAnswered = this.isNews = true;
      this.changes.dispatchEvent(new Event('change'));
    }
  }
}

function gather(
  feeds: readonly Feed[],
  contentOf: (feed: Feed) => Iterable<LiveObject> | undefined,
): Snapshot {
  const snapshot: Partial<Record<Role, LiveObject[]>> = {};
  for (const feed of feeds) {
    const content = contentOf(feed);
    if (content) snapshot[feed.role] = [...(snapshot[feed.role] ?? []), ...content];
  }
  return snapshot;
}
