import { isMigrating } from '@yurt-toolkit/cluster';
import { edgexKeys, type PlatformAdmin, poolsOfAdmin } from '@yurt-toolkit/core/kinds';
import { fieldManager, hasStatus, type LiveObject } from '@yurt-toolkit/core/live';
import { listAt, valueAt } from '@yurt-toolkit/core/model';
import { describeFindings, readResource } from '../shared/index.js';
import type { View } from './view.js';

/** One PlatformAdmin during a pass over its namespace. */
export class Member {
  /** Absent if it cannot be read. */
  readonly admin: PlatformAdmin | undefined;
  /** Why nothing at all may be written to it: a sentence, or none while it is being migrated. */
  readonly hold: { readonly warning?: string } | undefined;

  constructor(
    public live: LiveObject,
    private readonly view: View,
  ) {
    const { definition } = view.admins;
    const { resource, faults } = readResource<'PlatformAdmin'>(live, definition, view.target);
    this.admin = resource;
    if (isMigrating(live)) this.hold = {};
    else if (faults) this.hold = { warning: describeFindings(faults) };
    else if (this.pools.length === 0 && this.hasPoolsOutOfSight()) {
      this.hold = {
        warning: `Its pools cannot be read as ${live.apiVersion}: it was stored in another version, and nothing converts it. Its components are left as they are. Run "kubectl yurt doctor".`,
      };
    }
  }

  get uid(): string {
    return this.live.metadata.uid;
  }

  get pools(): readonly string[] {
    return this.admin ? poolsOfAdmin(this.admin) : [];
  }

  get isLeaving(): boolean {
    return this.live.metadata.deletionTimestamp !== undefined;
  }

  /** As after `kubectl delete --cascade=orphan`. */
  get leavesOrphans(): boolean {
    return this.isLeaving && (this.live.metadata.finalizers ?? []).includes('orphan');
  }

  owns({ metadata }: LiveObject): boolean {
    return metadata.ownerReferences?.some(({ uid }) => uid === this.uid) ?? false;
  }

  async setFinalizer(isWanted: boolean): Promise<void> {
    const { finalizers = [] } = this.live.metadata;
    const own = edgexKeys.adminFinalizer;
    if (finalizers.includes(own) === isWanted) return;
    const others = finalizers.filter((finalizer) => finalizer !== own);
    await this.patchMetadata({ finalizers: isWanted ? [...others, own] : others });
  }

  /** OpenYurt's CRD has no `status.observedGeneration` to tell a current status from an old one. */
  async markObserved(): Promise<void> {
    const { annotations, generation } = this.live.metadata;
    const key = edgexKeys.observedAnnotation;
    if (annotations?.[key] === String(generation)) return;
    await this.patchMetadata({ annotations: { [key]: String(generation) } });
  }

  private async patchMetadata(metadata: object): Promise<void> {
    const { context, admins } = this.view;
    this.live = await context.client.amend(
      admins.definition,
      this.live,
      { metadata },
      { fieldManager },
    );
    admins.cache.written(this.live);
  }

  /**
   * Each version drops the other's field for pools on reading, and neither requires its own. Any
   * write, even of the status, would make the loss permanent.
   */
  private hasPoolsOutOfSight(): boolean {
    const { apiVersion, metadata, spec } = this.live;
    const fields = ['poolName', 'nodepools'];
    if (fields.some((field) => valueAt(spec, [field]) !== undefined)) return false;
    const wasWrittenElsewhere = metadata.managedFields?.some(
      (entry) =>
        entry.apiVersion !== apiVersion &&
        fields.some((field) => valueAt(entry.fieldsV1, ['f:spec', `f:${field}`])),
    );
    const isMixed = listAt(this.view.admins.crd, ['status', 'storedVersions']).length > 1;
    return wasWrittenElsewhere === true || (isMixed && hasStatus(this.live));
  }
}
