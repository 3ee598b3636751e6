import type { RuleId, Severity } from './catalogue.js';
import type { Json } from './json.js';
import type { Path } from './path.js';

/** What to underline at a path: the key, the value, or both. */
export type Anchor = 'key' | 'value' | 'entry';

/** A fault as a rule reports it: by path, never by line. */
export interface Finding {
  readonly rule: RuleId;
  /** A path that the document lacks is shown at the key of its nearest ancestor that exists. */
  readonly path: Path;
  /** The cause, then the next step. One line, with users' text passed through `quote`. */
  readonly message: string;
  /** By default a scalar is underlined itself, and a map or list at its key. */
  readonly anchor?: Anchor;
  /** Only where the target or the circumstances change the catalogue's severity. */
  readonly severity?: Severity;
  /** The target's controller panics on it. The engine makes that an error where it is fatal. */
  readonly panics?: boolean;
  /** Only where a single repair makes sense: `--fix` applies it without asking. */
  readonly repair?: Repair;
  readonly related?: readonly Related[];
  /** For an unknown field: each place where it may have been meant to stand. */
  readonly meant?: readonly Path[];
}

export interface Related {
  readonly message: string;
  readonly path: Path;
  /** The resource that `path` is in, if it is another. An editor marks it as the second cause. */
  readonly place?: Place;
}

export interface Repair {
  /** An imperative phrase, such as `Rename to "image"`. */
  readonly title: string;
  readonly changes: readonly Change[];
}

export type Change =
  /** Replaces a value, or adds it along with any maps above it that are missing. */
  | { readonly action: 'set'; readonly path: Path; readonly value: Json }
  | { readonly action: 'remove'; readonly path: Path }
  | { readonly action: 'rename'; readonly path: Path; readonly key: string }
  /** Puts quotes around a scalar as it was typed, so that `0644` becomes `"0644"`. */
  | {
      readonly action: 'quote';
      readonly path: Path;
      /** Inserts the quotes alone, so that the edits do not repeat the value. */
      readonly isSecret?: boolean;
    }
  /** Makes a value the only item of a list. */
  | { readonly action: 'wrap-in-list'; readonly path: Path };

/** One YAML or JSON document of a file. */
export interface SourceDocument {
  readonly file: string;
  readonly text: string;
  /** Where `text` starts in the file, in UTF-16 code units. */
  readonly offset: number;
  /** The 1-based line and column of that start. */
  readonly line: number;
  readonly column: number;
  /** Set on the rest of a file that has more documents than the limit. */
  readonly isSurplus?: boolean;
  /** Set throughout a file that only another tool may edit. */
  readonly ownedBy?: 'sops' | 'template' | undefined;
}

/** Where a resource was written. */
export interface Place {
  readonly document: SourceDocument;
  /** Empty, except for the items of a `List`. */
  readonly path: Path;
}

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface TextEdit extends Span {
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

/** A fault in the text itself, such as its syntax. Offsets count from the document's start. */
export interface TextFinding {
  readonly rule: RuleId;
  readonly path: Path;
  readonly message: string;
  readonly span: Span;
  readonly severity?: Severity;
  readonly fix?: Fix;
  readonly related?: readonly { readonly message: string; readonly span: Span }[];
}

export type Report = (finding: Finding) => void;
