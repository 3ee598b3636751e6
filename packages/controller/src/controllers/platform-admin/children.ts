import { groupOf, hasProblem, type WriteOptions } from '@yurt-toolkit/cluster';
import { edgexKeys, type EdgexObject, isFramework } from '@yurt-toolkit/core/kinds';
import {
  fieldManager,
  type LiveObject,
  type OwnerReference,
  ownerReferenceTo,
} from '@yurt-toolkit/core/live';
import { deepEqual, isObject, ownValue, quote } from '@yurt-toolkit/core/model';
import { Obstructed } from '../shared/index.js';
import type { Member } from './members.js';
import { confirmationsFor } from './removal.js';
import { nextServiceSpec, requireKnownFields } from './services.js';
import { nextSetSpec, setSpecWithout } from './sets.js';
import type { View } from './view.js';

const { frameworkFinalizer, generateLabel } = edgexKeys;

/** Writes what the PlatformAdmins of one namespace own. Each write fails if its cache was stale. */
export class Children {
  /** Those whose share of an object must stay as it is. */
  private readonly idle: ReadonlySet<string>;

  constructor(
    private readonly view: View,
    private readonly members: readonly Member[],
    idle: readonly Member[],
  ) {
    const orphaning = members.filter(({ leavesOrphans }) => leavesOrphans);
    this.idle = new Set([...idle, ...orphaning].map(({ uid }) => uid));
  }

  /** Creates or updates an object. Throws `Obstructed` if its name is somebody else's. */
  async keep(wanted: EdgexObject, owners: readonly Member[]): Promise<void> {
    if (wanted.kind === 'Service') requireKnownFields(wanted, this.view.target);
    const live =
      this.view.cacheFor(wanted).get(wanted.metadata) ?? (await this.create(wanted, owners));
    if (live === undefined) return;
    const { labels, finalizers = [], deletionTimestamp } = live.metadata;
    // Only on adoption: a user who takes it off means to delete the framework.
    const isBeingAdopted = isFramework(wanted) && !live.metadata.ownerReferences?.some(isAdmin);
    const needsFinalizer =
      isBeingAdopted && !deletionTimestamp && !finalizers.includes(frameworkFinalizer);
    const metadata = {
      ...live.metadata,
      labels: { ...labels, ...wanted.metadata.labels },
      annotations: annotationsFor(wanted, owners, live),
      finalizers: needsFinalizer ? [...finalizers, frameworkFinalizer] : live.metadata.finalizers,
      ownerReferences: this.referencesFor(wanted, owners, live.metadata.ownerReferences),
    };
    await this.replace(live, { ...live, ...this.contentFor(wanted, live), metadata });
  }

  /** Takes their references off an object that none wants, and deletes it if no owner is left. */
  async release(live: LiveObject, holding: readonly Member[]): Promise<void> {
    const { ownerReferences = [], uid, resourceVersion } = live.metadata;
    const leaving = this.members.filter(
      (member) => !this.idle.has(member.uid) && !holding.includes(member) && member.owns(live),
    );
    if (leaving.length === 0) return;
    const left = ownerReferences.filter((owner) => !leaving.some((each) => each.uid === owner.uid));
    if (left.length > 0) {
      const pools = leaving.flatMap((member) => member.pools);
      const spec = live.kind === 'YurtAppSet' ? setSpecWithout(live, pools, this.view) : live.spec;
      const metadata = { ...live.metadata, ownerReferences: left };
      await this.replace(live, { ...live, spec, metadata });
    } else if (!live.metadata.deletionTimestamp) {
      const { resource } = this.view.cacheFor(live).spec;
      const preconditions = { uid, resourceVersion };
      await this.view.context.client.delete(resource, live.metadata, { preconditions });
    }
  }

  /** Takes the framework's finalizer off once it protects nobody. Says whether it did. */
  async letFrameworkGo(live: LiveObject): Promise<boolean> {
    const { finalizers = [], deletionTimestamp } = live.metadata;
    // A PlatformAdmin that comes later gets a new framework, and not one that is being deleted.
    const isNeeded = this.members.some(
      (member) => !member.isLeaving && (!deletionTimestamp || member.owns(live)),
    );
    if (isNeeded || !finalizers.includes(frameworkFinalizer)) return false;
    const others = finalizers.filter((finalizer) => finalizer !== frameworkFinalizer);
    await this.replace(live, { ...live, metadata: { ...live.metadata, finalizers: others } });
    return true;
  }

  /** Gives the object that already has the name, if that may be taken over. */
  private async create(
    wanted: EdgexObject,
    owners: readonly Member[],
  ): Promise<LiveObject | undefined> {
    const { client } = this.view.context;
    const cache = this.view.cacheFor(wanted);
    const metadata = {
      ...wanted.metadata,
      annotations: annotationsFor(wanted, owners),
      ...(isFramework(wanted) && { finalizers: [frameworkFinalizer] }),
      ownerReferences: this.referencesFor(wanted, owners),
    };
    try {
      const { resource } = cache.spec;
      cache.written(await client.create(resource, { ...wanted, metadata }, writeOptions(wanted)));
      return undefined;
    } catch (error) {
      // The plan was made without this framework, and would overwrite it.
      if (!hasProblem(error, 'already-exists') || isFramework(wanted)) throw error;
      const holder = await client.get(cache.spec.resource, wanted.metadata);
      if (holder === undefined) throw error;
      const { labels, ownerReferences = [], name } = holder.metadata;
      if (ownValue(labels, generateLabel) !== undefined || ownerReferences.some(isAdmin)) {
        return holder;
      }
      throw new Obstructed(
        `The ${holder.kind} ${quote(name)} already exists and is not a PlatformAdmin's. Delete it, or label it ${generateLabel}=${wanted.metadata.labels?.[generateLabel] ?? ''} to have it overwritten.`,
      );
    }
  }

  private contentFor(wanted: EdgexObject, live: LiveObject): object {
    if (wanted.kind === 'Service') return { spec: nextServiceSpec(live.spec, wanted.spec) };
    if (wanted.kind === 'YurtAppSet') {
      const keepsPools = live.metadata.ownerReferences?.some(({ uid }) => this.idle.has(uid));
      return { spec: nextSetSpec(live, wanted, keepsPools ?? false, this.view) };
    }
    const others = isFramework(wanted) && isObject(live.data) ? live.data : undefined;
    return { data: others ? { ...others, ...wanted.data } : wanted.data };
  }

  /** As in OpenYurt, a YurtAppSet has a controller, and what else is shared has plain owners. */
  private referencesFor(
    { kind }: EdgexObject,
    owners: readonly Member[],
    present: readonly OwnerReference[] = [],
  ): OwnerReference[] {
    const byUid = new Map(owners.map((owner) => [owner.uid, owner.live]));
    const kept = present.filter(
      (reference) =>
        !isAdmin(reference) || byUid.has(reference.uid) || this.idle.has(reference.uid),
    );
    const references = new Map(kept.map((reference) => [reference.uid, reference]));
    const controller = kept.find((reference) => reference.controller)?.uid ?? owners[0]?.uid;
    for (const [uid, owner] of byUid) {
      const { apiVersion, name } = ownerReferenceTo(owner);
      const controls = kind === 'YurtAppSet' && uid === controller;
      references.set(
        uid,
        controls ? ownerReferenceTo(owner) : { apiVersion, kind: owner.kind, name, uid },
      );
    }
    return [...references.values()];
  }

  private async replace(live: LiveObject, next: LiveObject): Promise<void> {
    if (deepEqual(JSON.parse(JSON.stringify(next)), live)) return;
    const cache = this.view.cacheFor(live);
    const { client } = this.view.context;
    cache.written(await client.replace(cache.spec.resource, next, writeOptions(next)));
  }
}

function isAdmin({ kind, apiVersion }: OwnerReference): boolean {
  return kind === 'PlatformAdmin' && groupOf(apiVersion) === 'iot.openyurt.io';
}

function annotationsFor(
  wanted: EdgexObject,
  owners: readonly Member[],
  live?: LiveObject,
): Record<string, string> | undefined {
  const entries = Object.entries({
    ...live?.metadata.annotations,
    ...wanted.metadata.annotations,
    ...(wanted.kind === 'YurtAppSet' && confirmationsFor(wanted, owners, live)),
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A Service's spec is the user's own, and must not be stored without a part of it. */
function writeOptions({ kind }: EdgexObject | LiveObject): WriteOptions {
  return { fieldManager, fieldValidation: kind === 'Service' ? 'Strict' : undefined };
}
