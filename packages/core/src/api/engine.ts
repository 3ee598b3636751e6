import { type FileReport, FileSummary, scopeAmong, validateSources } from '../engine/index.js';
import { defaultSettings, LimitError, type Settings } from '../model/index.js';
import { parseKubernetesVersion, parseOpenYurtVersion } from '../schema/index.js';
import type { ValidateOptions } from './options.js';

export function settingsFrom(options: ValidateOptions): Settings {
  const { openyurtVersion = 'auto', kubernetesVersion, rules = {} } = options;
  const kubernetes =
    kubernetesVersion === undefined
      ? defaultSettings.kubernetes
      : parseKubernetesVersion(kubernetesVersion);
  return { openyurt: parseOpenYurtVersion(openyurtVersion), kubernetes, rules };
}

export function reportOn(text: string, options: ValidateOptions, repair: boolean): FileReport {
  const source = {
    file: options.file ?? 'input',
    settings: settingsFrom(options),
    read: () => text,
  };
  const report = validateSources([source], {
    scope: scopeAmong([new FileSummary(source)]),
    fix: repair,
  }).next().value as FileReport;
  if (report.failures.length > 0) throw new LimitError(report.failures.join('\n'));
  return report;
}
