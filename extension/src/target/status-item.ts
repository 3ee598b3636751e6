import type { TargetResult } from '@yurt-toolkit/language-server/protocol';
import { commands, Disposable, StatusBarAlignment, type Uri, window } from 'vscode';
import { isServed } from '../documents.js';
import { manifestOf, previewScheme } from '../preview/address.js';
import type { Server } from '../server.js';
import { selectTargetCommand } from './select.js';
import { statusText, statusTooltip } from './wording.js';

/** Shows the target of the active manifest, and tells the menus whether there is one. */
export function showTarget(server: Server): Disposable {
  const item = window.createStatusBarItem('target', StatusBarAlignment.Right, 100);
  item.name = 'OpenYurt Target';
  item.command = selectTargetCommand;
  let latestRequest = 0;

  async function refresh(): Promise<void> {
    const request = ++latestRequest;
    const manifest = activeManifest();
    const target = manifest && (await targetOf(manifest));
    if (request !== latestRequest) return;
    if (target) {
      item.text = statusText(target);
      item.tooltip = statusTooltip(target);
      item.show();
    } else {
      item.hide();
    }
    // A path, so that the button shows on the manifest's editor and not on those beside it.
    const paths = target ? [manifest.fsPath] : [];
    await commands.executeCommand('setContext', 'yurt.manifestPaths', paths);
    await commands.executeCommand('setContext', 'yurt.hasResources', target !== undefined);
  }

  /** The client itself reports a server that fails. */
  async function targetOf(manifest: Uri): Promise<TargetResult | undefined> {
    if (!server.isStarted) return undefined;
    const uri = manifest.toString();
    const target = await server.ask('yurt/target', { uri }).catch(() => undefined);
    return target?.hasResources ? target : undefined;
  }

  return Disposable.from(
    item,
    window.onDidChangeActiveTextEditor(refresh),
    server.onDidChange(async (isStale) => {
      const manifest = activeManifest();
      if (manifest && isStale(manifest.toString())) await refresh();
    }),
  );
}

function activeManifest(): Uri | undefined {
  const document = window.activeTextEditor?.document;
  if (document === undefined) return undefined;
  const counts = isServed(document) || document.uri.scheme === previewScheme;
  return counts ? manifestOf(document.uri) : undefined;
}
