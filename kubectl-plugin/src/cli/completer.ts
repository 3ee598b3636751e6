import type { Argument, Option } from 'commander';

export interface Candidate {
  readonly value: string;
  readonly description?: string;
  /** More can follow without a space, as in a field path. */
  readonly partial?: boolean;
}

/** What the shell offers for a value, besides the `choices` that commander knows of. */
export type Completer =
  | 'files'
  /** `options` are those that have been typed so far. */
  | ((typed: string, options: object) => Candidate[] | Promise<Candidate[]>);

export type Completable = (Option | Argument) & { readonly completer?: Completer };

export function completedBy<T extends Option | Argument>(parameter: T, completer: Completer): T {
  return Object.assign(parameter, { completer });
}

export function oneOf(values: readonly string[]): Completer {
  return () => values.map((value) => ({ value }));
}
