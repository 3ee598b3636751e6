import { mapAt, type Settings, type Severity, UserError } from '@yurt-toolkit/core/model';
import { parseKubernetesVersion, parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import { readRuleLevel } from '@yurt-toolkit/workspace';
import { settingsSection } from '../protocol/index.js';

/** What the editor's settings say for one workspace folder. */
export interface FolderSettings extends Partial<Settings> {
  /** As it is written. */
  readonly edgexCatalogue?: string | undefined;
}

type Warn = (message: string) => void;

const notAVersion = 'A version must be a string, such as "1.30". Put it in quotes.';

/** Reads the `yurt` section. A faulty setting is passed to `warn`, and the others still count. */
export function readEditorSettings(section: unknown, warn: Warn): FolderSettings {
  const text = <T>(key: string, parse: (text: string) => T, complaint: string): T | undefined => {
    const value = mapAt(section, [])[key] ?? '';
    const read = (): T => {
      if (typeof value !== 'string') throw new UserError(complaint);
      return parse(value);
    };
    return value === '' ? undefined : unlessFaulty(key, read, warn);
  };
  const rules: Record<string, Severity | 'off'> = {};
  for (const [rule, value] of Object.entries(mapAt(section, ['rules']))) {
    const level = unlessFaulty('rules', () => readRuleLevel(rule, value), warn);
    if (level !== undefined) rules[rule] = level;
  }
  return {
    openyurt: text('openyurtVersion', parseOpenYurtVersion, notAVersion),
    kubernetes: text('kubernetesVersion', parseKubernetesVersion, notAVersion),
    rules,
    edgexCatalogue: text('edgexCatalogue', String, 'It must be the path of a folder.'),
  };
}

export function unlessFaulty<T>(key: string, read: () => T, warn: Warn): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`The setting ${settingsSection}.${key} is ignored: ${error.message}`);
    return undefined;
  }
}
