import type { FileSummary, PoolEntry } from '@yurt-toolkit/core/engine';
import type { Outcome } from '../overlays/overlay.js';
import type { ProjectFile } from '../project-file.js';
import type { DeclaredEnvironment } from '../settings/project-settings.js';

/** A plain file, or an overlay. */
export interface Member {
  /** For an overlay, that of its kustomization. */
  readonly path: string;
  readonly file?: ProjectFile;
  readonly outcome?: Outcome;
  /** For an overlay, that of its build or, for want of one, those of its resources as written. */
  readonly summaries: readonly FileSummary[];
  readonly pools: readonly PoolEntry[];
  readonly usesPools: boolean;
  /** The environments that its path is named for. */
  readonly names: readonly string[];
  readonly declared: DeclaredEnvironment | undefined;
}
