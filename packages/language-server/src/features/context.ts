import { defaultSettings } from '@yurt-toolkit/core/model';
import { isSettingsFile } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import { fileOf } from '../workspace/files.js';
import type { EnvironmentView } from '../workspace/environment-view.js';
import type { Workspace } from '../workspace/workspace.js';

/** The file that a request is about, and its surroundings. */
export interface FileContext {
  readonly workspace: Workspace;
  readonly manifest: Manifest;
  readonly environment: EnvironmentView;
}

/** The text of an open `.yurt.yaml`, which is no manifest. */
export function settingsFileAt(workspace: Workspace, uri: string): Manifest | undefined {
  const file = fileOf(uri);
  const text = isSettingsFile(file) ? workspace.textOf(file) : undefined;
  return text === undefined ? undefined : new Manifest(file, text, defaultSettings);
}

export function contextOf(workspace: Workspace, uri: string): FileContext | undefined {
  const manifest = workspace.manifestOf(fileOf(uri));
  return manifest && { workspace, manifest, environment: workspace.viewOf(manifest.file) };
}
