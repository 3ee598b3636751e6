import type { ClusterClient } from '@yurt-toolkit/cluster';
import type { Evidence } from '@yurt-toolkit/cluster/status';
import type { LiveObject } from '@yurt-toolkit/core/live';

/** What a command of the cluster view acts on, with the connection that it was read through. */
export interface Chosen {
  readonly client: ClusterClient;
  readonly evidence: Evidence;
  readonly object: LiveObject;
  readonly pool: string | undefined;
}
