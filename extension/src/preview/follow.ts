import {
  commands,
  Disposable,
  TabInputText,
  TabInputTextDiff,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from 'vscode';
import { paramsOf, previewScheme, previewUri } from './address.js';

type Move = (from: Uri, to: Uri) => void;

/** Moves the previews of a document along when it gets another address, and tells `moved`. */
export function followManifests(moved: Move): Disposable {
  const move: Move = (from, to) => {
    moved(from, to);
    void movePreviews(from, to);
  };
  return Disposable.from(
    workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) move(oldUri, newUri);
    }),
    workspace.onDidChangeTextDocument(({ document }) => followSaving(document, move)),
    workspace.onDidSaveTextDocument((document) => followSaving(document, move)),
  );
}

/** The editor has no event for an untitled document that is saved: a file just gets its text. */
function followSaving(file: TextDocument, move: Move): void {
  if (file.isUntitled || file.uri.scheme === previewScheme) return;
  const untitled = workspace.textDocuments.find(
    (one) => one.isUntitled && one.lineCount > 1 && one.getText() === file.getText(),
  );
  if (untitled) move(untitled.uri, file.uri);
}

async function movePreviews(from: Uri, to: Uri): Promise<void> {
  const isOfManifest = (uri: Uri): boolean =>
    uri.scheme === previewScheme && paramsOf(uri).uri === from.toString();
  const moved = (preview: Uri): Uri => previewUri({ ...paramsOf(preview), uri: to.toString() });
  for (const tab of window.tabGroups.all.flatMap(({ tabs }) => tabs)) {
    const { input, label, group } = tab;
    const options = { viewColumn: group.viewColumn, preserveFocus: true, preview: tab.isPreview };
    if (input instanceof TabInputText && isOfManifest(input.uri)) {
      await window.showTextDocument(moved(input.uri), options);
    } else if (input instanceof TabInputTextDiff && isOfManifest(input.original)) {
      const sides = [moved(input.original), moved(input.modified)];
      await commands.executeCommand('vscode.diff', ...sides, label, options);
    } else {
      continue;
    }
    // A tab that was not pinned has been replaced already.
    if (group.tabs.includes(tab)) await window.tabGroups.close(tab, true);
  }
}
