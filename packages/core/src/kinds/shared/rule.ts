import type { Resource, Target } from '@yurt-toolkit/schemas';
import {
  type Finding,
  type Path,
  type Place,
  type Related,
  type Report,
  type Settings,
  suggest,
} from '../../model/index.js';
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

/** How a message names the target. */
export function nameOf({ openyurt }: Target): string {
  return openyurt === 'embedded' ? 'The controller' : `OpenYurt ${openyurt}`;
}

/** Where other resources were looked for, to follow words such as `There is no NodePool "a"`. */
export function whereIn({ complete }: Scope): string {
  return complete ? 'on the cluster' : 'in the input';
}

/** Rewords a fault that only the webhook's own Kubernetes library finds. */
export function foundOnlyByWebhook({ path, anchor, message }: Finding, target: Target): Finding {
  const cause = `The webhook of ${nameOf(target)} is stricter than Kubernetes 1.${target.kubernetes}, and refuses this.`;
  return { rule: 'webhook-stricter-than-server', path, anchor, message: `${cause} ${message}` };
}

type Placed = { readonly place?: Place | undefined } | undefined;

/** Names a finding's other cause, if that is a resource which was read from text. */
export function relatedTo(
  other: Placed,
  message: string,
  path: Path = ['metadata', 'name'],
): Related[] {
  return other?.place ? [{ message, path, place: other.place }] : [];
}

/** Where two names differ by a slip, either may be the wrong one. */
export function relatedToMeant(
  typed: string,
  names: Iterable<string>,
  find: (name: string) => Placed,
): Related[] {
  const likely = suggest(typed, new Set(names));
  return likely?.certain ? relatedTo(find(likely.word), 'The name that may be meant.') : [];
}
