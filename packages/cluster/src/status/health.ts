/** `progressing` may become ready by itself; `stuck` will not until someone acts. */
export type State = 'ready' | 'progressing' | 'stuck';

export interface Verdict {
  readonly state: State;
  readonly reason?: string | undefined;
}

export interface WorkloadHealth {
  readonly kind: string;
  readonly name: string;
  readonly replicas: number;
  readonly readyReplicas: number;
  readonly updatedReplicas: number;
  readonly revision?: string | undefined;
}

export interface PoolHealth extends Verdict {
  readonly name: string;
  readonly workload?: WorkloadHealth | undefined;
}

/** How many of a resource's parts are ready. */
export interface ReadyCount {
  readonly unit: 'pools' | 'pods' | 'nodes' | 'components';
  readonly ready: number;
  readonly total: number;
}

export interface Assessment extends Verdict {
  readonly tally: ReadyCount;
  readonly revision?: string | undefined;
  readonly pools: readonly PoolHealth[];
}

export interface ResourceHealth extends Assessment {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly name: string;
}

export const ready: Verdict = { state: 'ready' };

export function progressing(reason?: string): Verdict {
  return { state: 'progressing', reason };
}

export function stuck(reason: string): Verdict {
  return { state: 'stuck', reason };
}
