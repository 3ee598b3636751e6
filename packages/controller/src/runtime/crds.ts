import { builtIn, crdNameOf, servedVersions, storageVersion } from '@yurt-toolkit/cluster';
import { hasCondition, type LiveObject } from '@yurt-toolkit/core/live';
import { definitionsOf, type Kind, type KindDefinition } from '@yurt-toolkit/schemas';
import type { Cache, CachePool } from './cache.js';

/** A kind in the version that the cluster stores, which can be read with no conversion webhook. */
export interface StoredKind {
  readonly definition: KindDefinition;
  readonly crd: LiveObject;
}

/** It has either `stored` or a `problem`. */
export interface CrdState {
  readonly stored?: StoredKind;
  readonly problem?: string;
  /** Set if the CRD is being deleted, and nothing else is wrong with it. */
  readonly departing?: StoredKind | undefined;
}

const install = 'Run "kubectl yurt install".';
const upgrade = 'Run "kubectl yurt install --upgrade".';

/** Whether a controller can work with a CRD and, if not, why and what to do. */
function judgeCrd(kind: Kind, crd: LiveObject | undefined): CrdState {
  const subject = `The CRD ${crdNameOf(kind)}`;
  if (crd === undefined) return { problem: `${subject} is missing. ${install}` };
  const state = judgeVersions(kind, crd, subject);
  if (crd.metadata.deletionTimestamp === undefined) return state;
  const problem = `${subject} is being deleted. Wait until it is gone. ${install}`;
  return { problem, departing: state.stored };
}

function judgeVersions(kind: Kind, crd: LiveObject, subject: string): CrdState {
  const version = storageVersion(crd);
  const definition = definitionsOf(kind).find((known) => known.version === version);
  if (!definition?.embedded || !servedVersions(crd).includes(version)) {
    const why = definition?.embedded ? 'it does not serve' : 'this controller does not run';
    return { problem: `${subject} is stale: it stores ${version}, which ${why}. ${upgrade}` };
  }
  if (!hasCondition(crd, 'Established')) {
    return { problem: `${subject} is not established. If that lasts, run "kubectl yurt doctor".` };
  }
  return { stored: { definition, crd } };
}

/** Follows the CRDs of some kinds, each by name, since a cluster's other CRDs may be huge. */
export class CrdMonitor {
  private readonly caches = new Map<Kind, Cache>();

  constructor(private readonly pool: CachePool) {}

  follow(kinds: readonly Kind[]): void {
    for (const kind of kinds) {
      const fieldSelector = `metadata.name=${crdNameOf(kind)}`;
      this.caches.set(kind, this.pool.monitor({ resource: builtIn.crds, fieldSelector }));
    }
  }

  /** Undefined until the CRD has first been read. During an outage, the last known state. */
  stateOf(kind: Kind): CrdState | undefined {
    const cache = this.caches.get(kind);
    const [crd] = cache?.list() ?? [];
    if (crd !== undefined || cache?.fresh) return judgeCrd(kind, crd);
    return cache?.failure && { problem: cache.failure.message };
  }
}
