import type { ResourceDiff } from '@yurt-toolkit/core/diff';
import type { Diagnostic } from '@yurt-toolkit/core/model';

/** Named only where the input has several. */
export interface InEnvironment {
  readonly environment?: string | undefined;
}

export interface ObjectChange extends InEnvironment {
  readonly name: string;
  readonly before: object | undefined;
  readonly after: object | undefined;
}

/** All that `diff` found, for any of its formats. */
export interface Comparison {
  readonly resources: readonly (ResourceDiff & InEnvironment)[];
  /** Only those that differ, of any kind. Secrets are not masked yet. */
  readonly objects: readonly ObjectChange[];
  /** The names of the objects that have left the files. */
  readonly leftBehind: readonly string[];
  readonly illegalUpdates: readonly Diagnostic[];
  /** Whether a resource changes whose pools could not be compared. A caveat says why. */
  readonly hasUnknownPools?: boolean;
  /** What the reader must know to trust the rest. */
  readonly caveats: readonly string[];
}

export function withEnvironment(title: string, { environment }: InEnvironment): string {
  return environment === undefined ? title : `${title} in ${environment}`;
}

export function changesPools({ resources }: Comparison): boolean {
  return resources.some(({ pools }) => pools.some(({ change }) => change !== 'none'));
}
