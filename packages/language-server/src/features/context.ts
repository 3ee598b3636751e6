import { defaultSettings } from '@yurt-toolkit/core/model';
import { isSettingsFile } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import type { Client } from '../server/client.js';
import { fileOf } from '../workspace/files.js';
import type { EnvironmentView } from '../workspace/environment-view.js';
import type { Workspace } from '../workspace/workspace.js';

/** The file that a request is about, and who asks. */
export interface OpenFile {
  readonly manifest: Manifest;
  readonly client: Client;
}

/** A manifest, with its surroundings. */
export interface FileContext extends OpenFile {
  readonly workspace: Workspace;
  readonly environment: EnvironmentView;
  /** Shows a message beside the answer. */
  readonly warn: (message: string) => void;
}

type Editor = Pick<FileContext, 'workspace' | 'client' | 'warn'>;

/** An open `.yurt.yaml`, which is no manifest. */
export function settingsFileAt({ workspace, client }: Editor, uri: string): OpenFile | undefined {
  const file = fileOf(uri);
  const text = isSettingsFile(file) ? workspace.documents.textOf(file) : undefined;
  if (text === undefined) return undefined;
  return { manifest: new Manifest(file, text, defaultSettings), client };
}

export function contextOf(
  { workspace, client, warn }: Editor,
  uri: string,
): FileContext | undefined {
  const manifest = workspace.documents.manifestOf(fileOf(uri));
  if (manifest === undefined) return undefined;
  const environment = workspace.environments.viewOf(manifest.file);
  return { workspace, client, warn, manifest, environment };
}
