import { SnippetString, type TextEditor, window, workspace } from 'vscode';
import { isYaml } from './documents.js';
import type { Server } from './server.js';

/** Adds the resource to the end of the active manifest or empty file, or else starts a new file. */
export async function newResource(server: Server): Promise<void> {
  const active = window.activeTextEditor;
  const onDisk = active?.document.isUntitled ? undefined : active?.document.uri;
  const snippets = await server.snippetsFor(onDisk?.scheme === 'file' ? onDisk : undefined);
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
  const text = editor.document.getText();
  const end = editor.document.positionAt(text.length);
  await editor.insertSnippet(new SnippetString(separatorAfter(text) + choice.body), end);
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
