import type { ClusterClient } from '@yurt-toolkit/cluster';
import { readRollout, type RolloutState } from '@yurt-toolkit/cluster/rollout';
import type { Evidence } from '@yurt-toolkit/cluster/status';
import type { LiveObject } from '@yurt-toolkit/core/live';

/** What a command of the cluster view acts on, with the connection that it was read through. */
export interface Chosen {
  readonly client: ClusterClient;
  readonly evidence: Evidence;
  readonly object: LiveObject;
  readonly pool: string | undefined;
}

/** Read anew, since the view may be a second behind. */
export function rolloutOf({ client, evidence, object }: Chosen): Promise<RolloutState> {
  const { name, namespace = '' } = object.metadata;
  return readRollout(client, { kind: object.kind, namespace, name }, evidence.settings);
}
