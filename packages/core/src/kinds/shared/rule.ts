import type { Resource, Target } from '@yurt-toolkit/schemas';
import type { Report, Settings } from '../../model/index.js';
import type { Spelling } from '../../schema/index.js';
import type { Scope } from './scope.js';

/** What any check is given. */
export interface Context {
  readonly target: Target;
  readonly scope: Scope;
  /** Those of the resource's file, for the rules that have settings of their own. */
  readonly settings?: Settings | undefined;
  /** The text of the scalar at a path, where the resource has a text. */
  readonly spelling?: Spelling | undefined;
  /** Paths lead into the resource being checked. Another resource's faults are found in its turn. */
  readonly report: Report;
}

export interface RuleContext<R extends Resource = Resource> extends Context {
  /** The object that this one would replace, in the same API version, when it is known. */
  readonly previous?: R | undefined;
}

/** Judges a resource as it was written. Its fields are known to exist and have the right types. */
export type Rule<R extends Resource> = (resource: R, context: RuleContext<R>) => void;
