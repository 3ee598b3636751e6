import { type ApiResource, builtIn } from '@yurt-toolkit/cluster';
import { edgexKeys, type EdgexObject, frameworkName, isFramework } from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Target } from '@yurt-toolkit/schemas';
import type { Cache, CacheSpec } from '../../runtime/cache.js';
import type { ControllerContext } from '../../runtime/controller.js';
import type { StoredKind } from '../../runtime/crds.js';
import { byNamespace } from '../../runtime/store.js';
import type { Watched } from '../shared/index.js';

/** One pass should answer for all the sets that a rollout changes. */
const gatherMilliseconds = 100;

/** The PlatformAdmins and what they own. Other ConfigMaps and Services are never read. */
export class View {
  readonly target: Target;
  readonly setKind: StoredKind;
  readonly admins: Watched;
  readonly frameworks: Cache;
  readonly sets: Cache;
  private readonly configMaps: Cache;
  private readonly services: Cache;

  constructor(readonly context: ControllerContext) {
    const watch = (spec: CacheSpec): Cache =>
      context.watch(spec, (before, after) => {
        context.enqueue({ name: (after ?? before)?.metadata.namespace }, gatherMilliseconds);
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
