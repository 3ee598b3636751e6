import type { Severity } from './catalogue.js';
import type { Fix } from './finding.js';

/** Lines and columns are 1-based, columns count UTF-16 code units, and the end is exclusive. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface RelatedLocation extends Location {
  readonly message: string;
}

/** A finding with its position: what the plugin prints and the editor shows. */
export interface Diagnostic extends Location {
  readonly severity: Severity;
  readonly rule: string;
  readonly path: string;
  readonly message: string;
  /** The chart's template that made the document, in Helm's output. The message names it too. */
  readonly source?: string;
  /** The kustomizations whose builds have it. The message names them too. */
  readonly overlays?: readonly string[];
  /** Its offsets count from the start of the file. */
  readonly fix?: Fix;
  readonly related?: readonly RelatedLocation[];
}
