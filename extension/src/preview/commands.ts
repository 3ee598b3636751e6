import type { PreviewSubject, RenderParams } from '@yurt-toolkit/language-server/protocol';
import {
  commands,
  type QuickPickItem,
  type TextDocumentShowOptions,
  Uri,
  ViewColumn,
  window,
} from 'vscode';
import type { Server } from '../server.js';
import { paramsOf, previewScheme, previewUri, titleOf } from './address.js';

/** A code lens passes a subject, a button its editor's document, and the palette nothing. */
export type Origin = PreviewSubject | Uri | undefined;

export async function previewAllPools(origin: Origin): Promise<void> {
  await show(subjectOf(origin));
}

export async function previewOnePool(server: Server, origin: Origin): Promise<void> {
  const subject = subjectOf(origin);
  const pools = await poolsOf(server, subject);
  if (pools === undefined) return;
  const choices: (QuickPickItem & { pool?: string })[] = [
    ...pools.map((pool) => ({ label: pool, pool })),
    { label: 'All pools' },
  ];
  const choice = await window.showQuickPick(choices, { placeHolder: 'The pool to preview' });
  if (choice) await show({ ...subject, pool: choice.pool });
}

export async function comparePools(server: Server, origin: Origin): Promise<void> {
  const subject = subjectOf(origin);
  const pools = await poolsOf(server, subject);
  if (pools === undefined) return;
  if (pools.length === 1) {
    void window.showInformationMessage('This runs in one pool only. Add a second to compare them.');
    return;
  }
  const [left, right] = pools.length === 2 ? pools : await pickTwo(pools);
  if (left === undefined || right === undefined) return;
  await commands.executeCommand(
    'vscode.diff',
    previewUri({ ...subject, pool: left }),
    previewUri({ ...subject, pool: right }),
    `${titleOf(subject)} (${left} ↔ ${right})`,
    besideManifest(),
  );
}

async function pickTwo(pools: readonly string[]): Promise<(string | undefined)[]> {
  const left = await window.showQuickPick(pools, { placeHolder: 'The first pool to compare' });
  if (left === undefined) return [];
  const others = pools.filter((pool) => pool !== left);
  return [left, await window.showQuickPick(others, { placeHolder: `Compare ${left} with` })];
}

/** Where there are none, this opens the whole preview, which says why. */
async function poolsOf(
  server: Server,
  subject: PreviewSubject,
): Promise<readonly string[] | undefined> {
  const { pools } = await server.ask('yurt/render', subject);
  if (pools.length > 0) return pools;
  await show(subject);
  return undefined;
}

export function subjectOf(origin: Origin = window.activeTextEditor?.document.uri): PreviewSubject {
  if (origin === undefined) throw new Error('Open a file with an OpenYurt resource first.');
  if (!(origin instanceof Uri)) return origin;
  if (origin.scheme !== previewScheme) return { uri: origin.toString() };
  const { uri, resource, position } = paramsOf(origin);
  return { uri, resource, position };
}

async function show(params: RenderParams): Promise<void> {
  await window.showTextDocument(previewUri(params), besideManifest());
}

/** Previews share one column, and leave the cursor where it is. */
function besideManifest(): TextDocumentShowOptions {
  const isInPreview = window.activeTextEditor?.document.uri.scheme === previewScheme;
  const viewColumn = isInPreview ? ViewColumn.Active : ViewColumn.Beside;
  return { viewColumn, preserveFocus: true, preview: true };
}
