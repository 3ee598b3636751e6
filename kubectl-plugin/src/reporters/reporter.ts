import type { Diagnostic } from '@yurt-toolkit/core/model';
import { portablePath } from '@yurt-toolkit/workspace/disk';

export interface CheckedFile {
  readonly file: string;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Summary {
  files: number;
  resources: number;
  skipped: number;
  /** Of those skipped, the templates of Helm charts. */
  templates: number;
  errors: number;
  warnings: number;
  /** Of the errors and warnings, those that `--fix` would repair. */
  fixable: number;
  /** Why files, or parts of them, could not be read or written. */
  readonly failures: string[];
}

/** Each method gives the next piece of a report. */
export interface Reporter {
  readonly start?: string;
  file(checked: CheckedFile): string;
  /** What `file` has kept back, to show alike findings together. */
  flush?(): string;
  end(summary: Readonly<Summary>): string;
}

/** Reports for programs name every file from the working folder. */
export function reportedPath(file: string): string {
  return portablePath('.', file);
}
