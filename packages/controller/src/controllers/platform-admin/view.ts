import { type ApiResource, builtIn } from '@yurt-toolkit/cluster';
import { edgexKeys, type EdgexObject, frameworkName, isFramework } from '@yurt-toolkit/core/kinds';
import { isRemovalHeld, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import type { Cache, CacheSpec } from '../../runtime/cache.js';
import type { ControllerContext } from '../../runtime/controller.js';
import type { StoredKind } from '../../runtime/crds.js';
import { byNamespace } from '../../runtime/store.js';
import { fingerprintOf, gatherMilliseconds, type Watched } from '../shared/index.js';

/** The PlatformAdmins and what they own. Other ConfigMaps and Services are never read. */
export class View {
  readonly target: Target;
  readonly setKind: StoredKind;
  readonly admins: Watched;
  readonly frameworks: Cache;
  readonly sets: Cache;
  /** By namespace: how to report again, for as long as only statuses change. */
  readonly reports = new Map<string, { again?: () => Promise<void> }>();
  private readonly configMaps: Cache;
  private readonly services: Cache;

  constructor(readonly context: ControllerContext) {
    const watch = (spec: CacheSpec): Cache =>
      context.watch(spec, (before, after) => {
        const name = (after ?? before)?.metadata.namespace ?? '';
        if (!deepEqual(plannedFrom(before), plannedFrom(after))) this.reports.delete(name);
        context.enqueue({ name }, gatherMilliseconds);
      });
    const generated = (resource: ApiResource): Cache =>
      watch({ resource, labelSelector: edgexKeys.generateLabel });
    this.target = context.target;
    this.setKind = context.stored('YurtAppSet');
    const adminKind = context.stored('PlatformAdmin');
    this.admins = { ...adminKind, cache: watch({ resource: adminKind.definition }) };
    // By name, because one that a user wrote has no label.
    const fieldSelector = `metadata.name=${frameworkName}`;
    this.frameworks = watch({ resource: builtIn.configMaps, fieldSelector });
    this.configMaps = generated(builtIn.configMaps);
    this.services = generated(builtIn.services);
    this.sets = generated(this.setKind.definition);
  }

  /** All but the framework. */
  childrenIn(namespace: string): LiveObject[] {
    return [this.sets, this.services, this.configMaps]
      .flatMap((cache) => cache.lookUp(byNamespace, namespace))
      .filter((child) => !isFramework(child));
  }

  cacheFor(child: EdgexObject | LiveObject): Cache {
    if (child.kind === 'YurtAppSet') return this.sets;
    if (child.kind === 'Service') return this.services;
    return isFramework(child) ? this.frameworks : this.configMaps;
  }
}

/** A ConfigMap or Service has no generation, so each of its changes counts. */
function plannedFrom(object: LiveObject | undefined): unknown {
  if (object?.metadata.generation === undefined) return object?.metadata.resourceVersion;
  return [fingerprintOf(object), object.metadata.finalizers, isRemovalHeld(object)];
}
