import type { Diagnostic } from '@yurt-toolkit/core/model';
import type { Changes } from '@yurt-toolkit/workspace/comparison';

/** All that `diff` found, for any of its formats. */
export interface Comparison extends Changes {
  readonly illegalUpdates: readonly Diagnostic[];
  /** Whether a resource changes whose pools could not be compared. A caveat says why. */
  readonly hasUnknownPools?: boolean;
  /** The names of the objects that RBAC hides, and that were left out. */
  readonly hidden?: readonly string[];
  /** What the reader must know to trust the rest. */
  readonly caveats: readonly string[];
}

export function changesPools({ resources }: Comparison): boolean {
  return resources.some(({ pools }) => pools.some(({ change }) => change !== 'none'));
}
