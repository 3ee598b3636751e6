import { settingsSection, type TargetResult } from '@yurt-toolkit/language-server/protocol';
import {
  ConfigurationTarget,
  type QuickPickItem,
  QuickPickItemKind,
  Uri,
  window,
  workspace,
} from 'vscode';
import { manifestOf } from '../preview/address.js';
import type { Server } from '../server.js';
import { meanings, withOrigin } from './wording.js';

export const selectTargetCommand = 'yurt.selectTarget';

/** The same in the editor's settings, in `.yurt.yaml` and in the server's answer. */
type VersionKey = 'openyurtVersion' | 'kubernetesVersion';

interface Choice extends QuickPickItem {
  readonly act?: () => Promise<void>;
}

export async function selectTarget(server: Server): Promise<void> {
  const document = window.activeTextEditor?.document.uri;
  if (document === undefined) throw new Error('Open a file with an OpenYurt resource first.');
  const manifest = manifestOf(document);
  const target = await server.ask('yurt/target', { uri: manifest.toString() });
  await offer('The OpenYurt release to check against', [
    ...choicesFor('openyurtVersion', target, manifest),
    { label: '', kind: QuickPickItemKind.Separator },
    {
      label: 'Kubernetes version...',
      description: withOrigin(target.kubernetesVersion),
      act: () =>
        offer(
          'The Kubernetes version to check against',
          choicesFor('kubernetesVersion', target, manifest),
        ),
    },
  ]);
}

async function offer(placeHolder: string, choices: readonly Choice[]): Promise<void> {
  const choice = await window.showQuickPick(choices, { placeHolder });
  await choice?.act?.();
}

/** A setting would have no effect where `.yurt.yaml` decides, so the one choice is to edit that. */
function choicesFor(key: VersionKey, target: TargetResult, manifest: Uri): Choice[] {
  const { value, source, choices } = target[key];
  if (source === 'file' && target.settingsFile !== undefined) {
    const file = Uri.parse(target.settingsFile);
    return [
      {
        label: `Edit ${workspace.asRelativePath(file)}`,
        description: `It sets ${key} to ${value}, for the editor and for "kubectl yurt"`,
        act: () => showKey(file, key),
      },
    ];
  }
  return choices.map((choice) => ({
    label: choice,
    description: [choice === value && '(current)', meanings[choice]].filter(Boolean).join(' '),
    act: () => saveSetting(key, choice, manifest),
  }));
}

async function showKey(file: Uri, key: VersionKey): Promise<void> {
  const document = await workspace.openTextDocument(file);
  const start = document.positionAt(document.getText().search(new RegExp(`^\\W?${key}`, 'm')));
  await window.showTextDocument(document, { selection: document.getWordRangeAtPosition(start) });
}

/** Writes where the value takes effect: a folder's own setting would hide the workspace's. */
async function saveSetting(key: VersionKey, value: string, manifest: Uri): Promise<void> {
  const settings = workspace.getConfiguration(settingsSection, manifest);
  let place = workspace.workspaceFolders
    ? ConfigurationTarget.Workspace
    : ConfigurationTarget.Global;
  if (settings.inspect(key)?.workspaceFolderValue !== undefined) {
    place = ConfigurationTarget.WorkspaceFolder;
  }
  await settings.update(key, value, place);
}
