import type { Manifest } from '../manifest/manifest.js';
import type { Environment } from '../workspace/environments.js';
import { fileOf } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

/** The file that a request is about, and its surroundings. */
export interface Subject {
  readonly workspace: Workspace;
  readonly manifest: Manifest;
  readonly environment: Environment;
}

export function subjectOf(workspace: Workspace, uri: string): Subject | undefined {
  const manifest = workspace.manifestOf(fileOf(uri));
  return manifest && { workspace, manifest, environment: workspace.environmentOf(manifest.file) };
}
