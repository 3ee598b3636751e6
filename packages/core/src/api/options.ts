import type { Severity } from '../model/index.js';

export interface TargetOptions {
  /** As for `--openyurt-version`: a release such as `1.6`, `embedded`, or `auto` (the default). */
  readonly openyurtVersion?: string;
  /** As for `--kubernetes-version`: `1.18` to `1.34` (the default). */
  readonly kubernetesVersion?: string;
}

export interface ValidateOptions extends TargetOptions {
  /** The name that diagnostics give as their `file`. */
  readonly file?: string;
  /** Severities that replace the catalogue's, by rule id. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}
