import { type Position, SnippetString, type TextEditor, window, workspace } from 'vscode';
import { isYaml } from './documents.js';
import { manifestOf } from './preview/address.js';
import type { Server } from './server.js';

/** Adds the resource to the end of the active manifest or empty file, or else starts a new file. */
export async function newResource(server: Server): Promise<void> {
  const active = window.activeTextEditor;
  const snippets = await server.snippetsFor(active && manifestOf(active.document.uri));
  const choice = await window.showQuickPick(
    snippets.map(({ label, apiVersion, description, body }) => ({
      label,
      description: apiVersion,
      detail: description,
      body,
    })),
    { placeHolder: 'The kind of resource to add', matchOnDetail: true },
  );
  if (choice === undefined) return;

  const editor = active && (await takesResources(server, active)) ? active : await newYamlEditor();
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

async function takesResources(server: Server, { document }: TextEditor): Promise<boolean> {
  if (!isYaml(document)) return false;
  return document.getText().trim() === '' || (await server.targetOf(document.uri)).hasResources;
}

async function newYamlEditor(): Promise<TextEditor> {
  return window.showTextDocument(await workspace.openTextDocument({ language: 'yaml' }));
}

function separatorAfter(text: string): string {
  const lineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
  const content = text.trimEnd();
  return content === '' || content.endsWith('\n---') ? lineBreak : `${lineBreak}---\n`;
}
