import type { Resource, Target, YurtAppOverriderV1alpha1 } from '@yurt-toolkit/schemas';
import type { Origin, Scope } from '../kinds/index.js';
import type { Fields } from '../kinds/shared/conversion/fields.js';
import type { Finding, Path, Settings, Span } from '../model/index.js';

/** One resource to migrate. */
export interface Job<R extends Resource = Resource> {
  /** As it was read: the result is made from this, so that it holds what the author wrote. */
  readonly written: Fields;
  readonly resource: R;
  readonly overrider?: YurtAppOverriderV1alpha1 | undefined;
  readonly scope: Scope;
  readonly settings: Settings;
  /** What ran it so far. */
  readonly from: Target;
  readonly to: Target;
}

/** A finding in the resource or its overrider. */
export interface Remark extends Finding {
  readonly source?: Origin['source'] | undefined;
  /** For a fault of the text, which no path names. */
  readonly span?: Span;
  /** The result lacks a setting or would leave data behind, so saving it needs the user's word. */
  readonly isLoss?: boolean;
}

/** Says which old value a new one continues, so that its text and comments go along. */
export interface ValueMove {
  readonly source?: Origin['source'] | undefined;
  readonly from: Path;
  readonly to: Path;
  readonly commentsOnly?: boolean;
}

/** The most that applying a result does to what runs. */
export type Effect = 'replaces workloads' | 'restarts pods';

/** What there is to say about a result. */
export interface Verdict {
  /** An error keeps the result from being used. */
  readonly remarks: readonly Remark[];
  /** Sentences for the report: what was added or left out, and what applying it does. */
  readonly notes: readonly string[];
  readonly effect?: Effect | undefined;
}

/** A result that is still to be checked. */
export interface Draft extends Verdict {
  readonly value: Fields;
  readonly moves: readonly ValueMove[];
  /** Compares what the result runs with what ran before. */
  readonly prove?: (result: Resource) => Verdict;
}

export function refusal(at: Path | Origin, message: string): Remark {
  return { rule: 'cannot-migrate', severity: 'error', ...placeOf(at), message };
}

export function warning(at: Path | Origin, message: string): Remark {
  return { rule: 'changed-by-migration', severity: 'warning', ...placeOf(at), message };
}

export function loss(at: Path | Origin, message: string): Remark {
  return { ...warning(at, message), isLoss: true };
}

export function draftOf(value: Fields): Draft {
  return { value, moves: [], remarks: [], notes: [] };
}

/** With further remarks and notes, and with any other of its parts replaced. */
export function amended(draft: Draft, more: Partial<Draft>): Draft {
  const remarks = [...draft.remarks, ...(more.remarks ?? [])];
  return { ...draft, ...more, remarks, notes: [...draft.notes, ...(more.notes ?? [])] };
}

export function refused(remarks: readonly Remark[]): Draft {
  return { ...draftOf({}), remarks };
}

export function isRefusal({ severity }: Remark): boolean {
  return severity === 'error';
}

function placeOf(at: Path | Origin): Origin {
  return 'source' in at ? at : { source: 'resource', path: at };
}
