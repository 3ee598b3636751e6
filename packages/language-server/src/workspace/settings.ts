import { defaultSettings, type Settings, UserError } from '@yurt-toolkit/core/model';
import {
  type FileSystem,
  ProjectSettings,
  settingsReader,
  type SettingsFile,
} from '@yurt-toolkit/workspace';

/** The settings for a folder, and the two places that they come from. */
export interface ResolvedSettings {
  readonly settings: Settings;
  readonly settingsFile?: string;
  readonly written: Partial<Settings>;
  readonly editor: Partial<Settings>;
}

/** Lays each folder's `.yurt.yaml` over the editor's settings. */
export class WorkspaceSettings {
  project = this.newProject();
  /** The settings files that were needed and are at fault. Each counts as empty meanwhile. */
  readonly faults = new Map<string, UserError>();
  /** Equal settings are one object, so that a reload that changes nothing keeps every analysis. */
  private readonly distinct = new Map<string, Settings>();

  constructor(private readonly fileSystem: FileSystem) {}

  reload(): void {
    const needed = [...this.faults.keys()];
    this.faults.clear();
    this.project = this.newProject();
    for (const file of needed) this.read(file);
  }

  /** `file` may be in an environment that has its own versions. */
  resolve(
    folder: string | undefined,
    file: string | undefined,
    editor: Partial<Settings>,
  ): ResolvedSettings {
    const origin = folder === undefined ? undefined : this.project.originOf(folder, file);
    const written = origin?.written ?? {};
    const merged = {
      openyurt: written.openyurt ?? editor.openyurt ?? defaultSettings.openyurt,
      kubernetes: written.kubernetes ?? editor.kubernetes ?? defaultSettings.kubernetes,
      podSecurity: written.podSecurity,
      declaredVariables: written.declaredVariables,
      rules: { ...editor.rules, ...written.rules },
    };
    const key = JSON.stringify(merged);
    const settings = this.distinct.get(key) ?? merged;
    this.distinct.set(key, settings);
    return { settings, settingsFile: origin?.file, written, editor };
  }

  private newProject(): ProjectSettings {
    return new ProjectSettings((file) => this.read(file));
  }

  private read(file: string): SettingsFile | undefined {
    try {
      return settingsReader(this.fileSystem, (path) => path)(file);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.faults.set(file, error);
      return { settings: {} };
    }
  }
}
