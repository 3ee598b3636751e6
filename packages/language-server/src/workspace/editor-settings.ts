import { isObject, type Settings, type Severity, UserError } from '@yurt-toolkit/core/model';
import { parseKubernetesVersion, parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import { readRuleLevel } from '@yurt-toolkit/workspace';
import { settingsSection } from '../protocol/index.js';

/** What the editor's settings say for one workspace folder. */
export interface FolderSettings extends Partial<Settings> {
  /** As it is written. */
  readonly edgexCatalogue?: string | undefined;
}

/** Reads the `yurt` section. A faulty setting is passed to `warn`, and the others still count. */
export function readEditorSettings(
  section: unknown,
  warn: (message: string) => void,
): FolderSettings {
  if (!isObject(section)) return {};
  const attempt = <T>(key: string, read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(`The setting ${settingsSection}.${key} is ignored: ${error.message}`);
      return undefined;
    }
  };
  const version = <T>(key: string, parse: (text: string) => T): T | undefined =>
    attempt(key, () => readVersion(section[key], parse));

  const rules: Record<string, Severity | 'off'> = {};
  for (const [rule, value] of Object.entries(isObject(section.rules) ? section.rules : {})) {
    const level = attempt('rules', () => readRuleLevel(rule, value));
    if (level !== undefined) rules[rule] = level;
  }
  return {
    openyurt: version('openyurtVersion', parseOpenYurtVersion),
    kubernetes: version('kubernetesVersion', parseKubernetesVersion),
    rules,
    edgexCatalogue: attempt('edgexCatalogue', () => readFolder(section.edgexCatalogue)),
  };
}

function readFolder(value: unknown): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  if (typeof value === 'string') return value;
  throw new UserError('It must be the path of a folder.');
}

function readVersion<T>(value: unknown, parse: (text: string) => T): T | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  if (typeof value === 'string') return parse(value);
  throw new UserError('A version must be a string, such as "1.30". Put it in quotes.');
}
