import { commands, type Diagnostic, Uri } from 'vscode';
import { packagedFiles } from './packaged-files.js';

export const showRulesCommand = 'yurt.showRules';

export async function showRules(extensionRoot: Uri, rule: string = ''): Promise<void> {
  const page = Uri.joinPath(extensionRoot, packagedFiles.rules).with({ fragment: rule });
  await commands.executeCommand('markdown.showPreviewToSide', page);
}

/** The server links to a file, which the editor would open as source text and at its top. */
export function withRuleLink(diagnostic: Diagnostic): Diagnostic {
  const { code } = diagnostic;
  if (typeof code === 'object') {
    const query = JSON.stringify([code.value]);
    code.target = Uri.from({ scheme: 'command', path: showRulesCommand, query });
  }
  return diagnostic;
}
