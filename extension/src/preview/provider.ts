import { getOrMake } from '@yurt-toolkit/core/model';
import { Disposable, EventEmitter, type Uri, workspace } from 'vscode';
import type { Server } from '../server.js';
import { paramsOf, previewScheme } from './address.js';
import { PreviewText } from './text.js';

/** Supplies the read-only previews, and renders them again when the server says so. */
export function providePreviews(server: Server): Disposable {
  const texts = new Map<string, PreviewText>();
  const changed = new EventEmitter<Uri>();

  async function provideTextDocumentContent(preview: Uri): Promise<string> {
    const text = getOrMake(texts, preview.toString(), () => new PreviewText());
    return text.update(await server.ask('yurt/render', paramsOf(preview)));
  }

  return Disposable.from(
    changed,
    workspace.registerTextDocumentContentProvider(previewScheme, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
    server.onDidChange((isStale) => {
      for (const { uri } of workspace.textDocuments) {
        if (uri.scheme === previewScheme && isStale(paramsOf(uri).uri)) changed.fire(uri);
      }
    }),
  );
}
