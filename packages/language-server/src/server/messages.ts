import { type Connection, type MessageType, ShowMessageNotification } from 'vscode-languageserver';

/** A message may quote a repository's text, and VS Code makes `[this](command:…)` a link. */
export function showMessage(
  connection: Connection,
  type: MessageType,
  text: string,
): Promise<void> {
  const message = text.replaceAll('](', '] (');
  return connection.sendNotification(ShowMessageNotification.type, { type, message });
}
