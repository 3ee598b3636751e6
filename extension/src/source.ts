import type { SourcePosition } from '@yurt-toolkit/language-server/protocol';
import { Range, Uri, type ViewColumn, window, workspace } from 'vscode';
import { withoutIcons } from './plain-text.js';

/** Asks only if there are several. */
export async function chooseSource<Source extends SourcePosition>(
  sources: readonly Source[],
  describe: (source: Source) => string,
): Promise<Source | undefined> {
  if (sources.length <= 1) return sources[0];
  const choices = sources.map((source) => ({
    label: withoutIcons(`${workspace.asRelativePath(Uri.parse(source.uri))}:${source.line + 1}`),
    description: withoutIcons(describe(source)),
    source,
  }));
  const options = { placeHolder: 'It is in several places. Choose one', matchOnDescription: true };
  return (await window.showQuickPick(choices, options))?.source;
}

/** A file that is on screen stays in its column. */
export async function showSource(source: SourcePosition, column?: ViewColumn): Promise<void> {
  const { line, character } = source;
  const document = await workspace.openTextDocument(Uri.parse(source.uri));
  const shown = window.visibleTextEditors.find((editor) => editor.document === document);
  const selection = new Range(line, character, line, character);
  await window.showTextDocument(document, { viewColumn: shown?.viewColumn ?? column, selection });
}
