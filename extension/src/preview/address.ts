// A preview's URI holds all that is needed to render it, so it outlives a reload of the window.
import { posix } from 'node:path';
import type { RenderParams } from '@yurt-toolkit/language-server/protocol';
import { Uri } from 'vscode';

export const previewScheme = 'yurt-preview';

export function previewUri({ uri, resource, position, pool }: RenderParams): Uri {
  const path = `/${titleOf({ uri, resource })} (${pool ?? 'all pools'}).yaml`;
  const query = JSON.stringify({ uri, resource, position, pool });
  return Uri.from({ scheme: previewScheme, path, query });
}

export function paramsOf(preview: Uri): RenderParams {
  return JSON.parse(preview.query) as RenderParams;
}

/** The manifest that a preview shows. Any other document stands for itself. */
export function manifestOf(document: Uri): Uri {
  return document.scheme === previewScheme ? Uri.parse(paramsOf(document).uri) : document;
}

/** The resource's own name, or else its file's. */
export function titleOf({ uri, resource }: RenderParams): string {
  return resource === undefined ? posix.parse(Uri.parse(uri).path).name : posix.basename(resource);
}
