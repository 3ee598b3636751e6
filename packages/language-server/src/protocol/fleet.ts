// What `yurt/fleet` and `yurt/sources` answer. Every text in them is plain, and may be a user's.

/** A place in a file. Lines and characters count from 0. */
export interface SourcePosition {
  readonly uri: string;
  readonly line: number;
  readonly character: number;
}

export interface FleetResult {
  /** One for each set or daemon, and for each overlay that builds it. */
  readonly tables: readonly FleetTable[];
  readonly notes: readonly string[];
  /** Set if only a mistake, such as a half-typed line, is why there is nothing to show. */
  readonly isInterrupted: boolean;
}

export interface FleetTable {
  readonly kind: string;
  readonly name: string;
  readonly overlay?: string | undefined;
  /** What would happen, compared with the last commit. Absent if `notes` says why not. */
  readonly comparison?: string | undefined;
  readonly columns: readonly FleetColumn[];
  readonly rows: readonly FleetRow[];
  readonly notes: readonly string[];
}

/** A value that differs between pools, or from the last commit. */
export interface FleetColumn {
  readonly title: string;
  readonly container?: string | undefined;
  readonly path: string;
}

/** Pools that render alike, are in one stage and change alike. */
export interface FleetRow {
  readonly pools: readonly string[];
  readonly stage?: FleetCell | undefined;
  readonly change?: 'create' | 'delete' | 'restart' | 'scale' | 'update' | undefined;
  /** What else there is to say about the change. */
  readonly note?: string | undefined;
  /** One for each column. None if the pools are removed, or have a `problem`. */
  readonly cells: readonly FleetCell[];
  readonly problem?: FleetCell | undefined;
}

export interface FleetCell {
  /** Absent if the value is not set. */
  readonly text?: string | undefined;
  /** Present if the last commit has another value. */
  readonly was?: { readonly text?: string | undefined } | undefined;
  /** Set if a tweak, a pool's entry or an overrider sets it, and not the template. */
  readonly isTweaked?: boolean | undefined;
  /** Some pools' own values, where `text` is a placeholder. */
  readonly examples?: readonly string[] | undefined;
  /** The lines that set it. Pools may get one value from different lines. */
  readonly sources: readonly (SourcePosition & { readonly pools: readonly string[] })[];
}

export interface SourcesParams {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** Where the workspace defines a resource. */
export interface ResourceSource extends SourcePosition {
  readonly overlay?: string | undefined;
  /** As it would be applied. Absent if its overlay is not built. */
  readonly object?: object | undefined;
}
