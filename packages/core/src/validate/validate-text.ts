import { parseKubernetesVersion, parseOpenYurtVersion } from '../identify/index.js';
import { defaultSettings, type Diagnostic, LimitError, type Settings } from '../model/index.js';
import { type FileReport, validateSources } from './validate-sources.js';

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
  readonly rules?: Settings['rules'];
}

export interface ValidationResult {
  /** In order of position. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many objects are OpenYurt's, and how many are of other kinds. */
  readonly resources: number;
  readonly skipped: number;
}

export interface FixResult extends ValidationResult {
  /** The repaired text, which `diagnostics` refer to. */
  readonly text: string;
  readonly repaired: readonly Diagnostic[];
}

/**
 * Checks YAML or JSON text, as `kubectl yurt validate` checks a file.
 * Throws `UserError` for an unknown version, and `LimitError` for text past a limit.
 */
export function validate(text: string, options: ValidateOptions = {}): ValidationResult {
  const { diagnostics, resources, skipped } = reportOn(text, options, false);
  return { diagnostics, resources, skipped };
}

/** Applies every unambiguous repair, as `kubectl yurt validate --fix` does, and checks the result. */
export function fix(written: string, options: ValidateOptions = {}): FixResult {
  const { text, repaired, diagnostics, resources, skipped } = reportOn(written, options, true);
  return { text, repaired, diagnostics, resources, skipped };
}

export function settingsFrom(options: ValidateOptions): Settings {
  const { openyurtVersion = 'auto', kubernetesVersion, rules = {} } = options;
  const kubernetes =
    kubernetesVersion === undefined
      ? defaultSettings.kubernetes
      : parseKubernetesVersion(kubernetesVersion);
  return { openyurt: parseOpenYurtVersion(openyurtVersion), kubernetes, rules };
}

function reportOn(text: string, options: ValidateOptions, repair: boolean): FileReport {
  const source = {
    file: options.file ?? 'input',
    settings: settingsFrom(options),
    read: () => text,
  };
  const report = validateSources([source], { fix: repair }).next().value as FileReport;
  if (report.failures.length > 0) throw new LimitError(report.failures.join('\n'));
  return report;
}
