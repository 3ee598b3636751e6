import { type Position, SnippetString, type TextEditor, Uri, window, workspace } from 'vscode';
import { isYaml } from './documents.js';
import { withoutLinks } from './plain-text.js';
import { manifestOf } from './preview/address.js';
import type { Server } from './server.js';

/**
 * Adds the resource to the end of the active manifest or empty file, or else starts a new file.
 * Beside a kustomization or a patch, that file is added to `resources`.
 */
export async function newResource(server: Server): Promise<void> {
  const active = window.activeTextEditor;
  const uri = active && manifestOf(active.document.uri).toString();
  const snippets = await server.ask('yurt/snippets', { uri });
  const choice = await window.showQuickPick(
    snippets.map(({ label, kind, apiVersion, description, body }) => ({
      label,
      description: apiVersion,
      detail: description,
      resourceKind: kind,
      body,
    })),
    { placeHolder: 'The kind of resource to add', matchOnDetail: true },
  );
  if (choice === undefined) return;

  const editor = await editorFor(server, active, choice.resourceKind);
  if (editor === undefined) return;
  const { document } = editor;
  const end = (): Position => document.lineAt(document.lineCount - 1).range.end;
  // Not part of the snippet, whose lines would all take the indentation of the file's last line.
  await editor.edit((edit) => edit.insert(end(), separatorAfter(document.getText())), {
    undoStopBefore: true,
    undoStopAfter: false,
  });
  await editor.insertSnippet(new SnippetString(choice.body), end(), {
    undoStopBefore: false,
    undoStopAfter: true,
  });
}

async function editorFor(
  server: Server,
  active: TextEditor | undefined,
  kind: string,
): Promise<TextEditor | undefined> {
  const uri = active && isYaml(active.document) ? active.document.uri.toString() : undefined;
  const target = uri === undefined ? undefined : await server.ask('yurt/target', { uri });
  if (target?.takesResources) return active;
  if (target?.kustomization) return listedFile(server, Uri.parse(target.kustomization), kind);
  return window.showTextDocument(await workspace.openTextDocument({ language: 'yaml' }));
}

async function listedFile(
  server: Server,
  kustomization: Uri,
  kind: string,
): Promise<TextEditor | undefined> {
  const folder = Uri.joinPath(kustomization, '..');
  const taken = (await workspace.fs.readDirectory(folder)).map(([name]) => name.toLowerCase());
  const name = await window.showInputBox({
    prompt: `The new file, which is added to "resources" in ${withoutLinks(workspace.asRelativePath(kustomization))}`,
    value: `${kind.toLowerCase()}.yaml`,
    valueSelection: [0, kind.length],
    validateInput(typed) {
      if (!/^[^/\\]+\.ya?ml$/.test(typed))
        return 'Write a name that ends in .yaml, without a folder.';
      const isTaken = [...taken, 'kustomization.yaml', 'kustomization.yml'].includes(
        typed.toLowerCase(),
      );
      return isTaken ? 'This name is taken. Choose another.' : undefined;
    },
  });
  if (name === undefined) return undefined;

  const listing = await workspace.openTextDocument(kustomization);
  const wasSaved = !listing.isDirty;
  const file = Uri.joinPath(folder, name);
  const edit = await server.listFile(kustomization, name);
  edit.createFile(file);
  if (!(await workspace.applyEdit(edit)))
    throw new Error('Cannot create the file. Check that its folder is writable.');
  // It may not be on screen, where an unsaved entry would be forgotten.
  if (wasSaved) await listing.save();
  return window.showTextDocument(file);
}

function separatorAfter(text: string): string {
  const lineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
  const content = text.trimEnd();
  return content === '' || content.endsWith('\n---') ? lineBreak : `${lineBreak}---\n`;
}
