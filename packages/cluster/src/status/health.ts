import type { Drift } from '@yurt-toolkit/core/live';

/** `progressing` may become ready by itself; `stuck` will not until someone acts. */
export type State = 'ready' | 'progressing' | 'stuck';

export interface Verdict {
  readonly state: State;
  readonly reason?: string | undefined;
  /** Kubernetes' or the controller's one word for the reason, such as `CrashLoopBackOff`. */
  readonly cause?: string | undefined;
  /** Set on a `stuck` that may still pass, as when a node comes back or a retry works. */
  readonly mayPass?: true | undefined;
  /** Set if it has nodes and none is ready. The rest is then its last report. */
  readonly offline?: true | undefined;
}

export interface WorkloadHealth {
  readonly kind: string;
  readonly name: string;
  readonly replicas: number;
  readonly readyReplicas: number;
  readonly updatedReplicas: number;
  readonly revision?: string | undefined;
  /** Those of its pod template. */
  readonly images: readonly string[];
  readonly paused?: true | undefined;
}

export interface Version {
  readonly images: readonly string[];
  readonly revision?: string | undefined;
}

export interface RunningVersion extends Version {
  readonly pods: number;
}

export interface PoolHealth extends Verdict {
  readonly name: string;
  readonly workload?: WorkloadHealth | undefined;
  /** What its started pods run. Absent if RBAC hides the pods. */
  readonly running?: readonly RunningVersion[] | undefined;
  /** What the resource asks for in this pool. */
  readonly wanted?: Version | undefined;
  /** Set if it runs something else than that. */
  readonly behind?: true | undefined;
  readonly drift?: readonly Drift[] | undefined;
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

export function stuck(reason: string, cause?: string): Verdict {
  return { state: 'stuck', reason, cause };
}

export function stuckForNow(reason: string, cause?: string): Verdict {
  return { ...stuck(reason, cause), mayPass: true };
}
