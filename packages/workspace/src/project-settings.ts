import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { defaultSettings, type Settings } from '@yurt-toolkit/core/model';
import { displayPath, portablePath } from './paths.js';
import { readTextFile } from './read.js';
import { parseSettingsFile, type SettingsFile, settingsFileName } from './settings-file.js';

interface Project {
  readonly folder: string;
  readonly settings: Settings;
  readonly ignore: readonly RegExp[];
  readonly origin?: SettingsOrigin;
}

/** A `.yurt.yaml`, and what it sets. */
export interface SettingsOrigin {
  readonly file: string;
  readonly written: Partial<Settings>;
}

/** Undefined if there is no such file. */
export function readSettingsFile(path: string): SettingsFile | undefined {
  if (!existsSync(path)) return undefined;
  return parseSettingsFile(displayPath(path), readTextFile(path).text);
}

/**
 * Gives each file the settings of the nearest `.yurt.yaml` above it. Each folder is looked at once,
 * so make a new one to see changes. A mistake in a settings file is thrown as a `UserError`.
 */
export class ProjectSettings {
  private readonly projects = new Map<string, Project>();

  /** `overrides` come from flags, and win over every file. An editor has its own `read`. */
  constructor(
    private readonly overrides: Partial<Settings> = {},
    private readonly read: typeof readSettingsFile = readSettingsFile,
  ) {}

  /** Files under one `.yurt.yaml` get the very same object. */
  forFile(path: string): Settings {
    return this.forFolder(dirname(path));
  }

  forFolder(path: string): Settings {
    return this.projectOf(resolve(path)).settings;
  }

  originOf(folder: string): SettingsOrigin | undefined {
    return this.projectOf(resolve(folder)).origin;
  }

  ignoresFile(path: string): boolean {
    return this.ignores(dirname(path), path, '');
  }

  ignoresFolder(path: string): boolean {
    return this.ignores(path, path, '/');
  }

  private ignores(within: string, path: string, ending: string): boolean {
    const { folder, ignore } = this.projectOf(resolve(within));
    if (ignore.length === 0) return false;
    const inside = portablePath(folder, path);
    return inside !== '' && ignore.some((pattern) => pattern.test(inside + ending));
  }

  private projectOf(folder: string): Project {
    const project = this.projects.get(folder) ?? this.load(folder);
    this.projects.set(folder, project);
    return project;
  }

  private load(folder: string): Project {
    const path = join(folder, settingsFileName);
    const found = this.read(path);
    if (found !== undefined) {
      const origin = { file: path, written: found.settings };
      return { folder, settings: this.complete(found.settings), ignore: found.ignore, origin };
    }
    const parent = dirname(folder);
    if (parent !== folder) return this.projectOf(parent);
    return { folder, settings: this.complete({}), ignore: [] };
  }

  private complete(written: Partial<Settings>): Settings {
    const { overrides } = this;
    return {
      ...overrides,
      openyurt: overrides.openyurt ?? written.openyurt ?? defaultSettings.openyurt,
      kubernetes: overrides.kubernetes ?? written.kubernetes ?? defaultSettings.kubernetes,
      rules: { ...written.rules, ...overrides.rules },
    };
  }
}

export function isSettingsFile(path: string): boolean {
  return basename(path) === settingsFileName;
}
