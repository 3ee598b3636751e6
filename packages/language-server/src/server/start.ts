import { sanitize } from '@yurt-toolkit/core/model';
import {
  CodeActionKind,
  type Connection,
  MessageType,
  type ServerCapabilities,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { version } from '../../../../package.json';
import { fixAllKind, showNoteCommand } from '../protocol/index.js';
import { showMessage } from './messages.js';
import { answerRequests } from './requests.js';
import { Session } from './session.js';

const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [' ', '/', '{'] },
  hoverProvider: true,
  codeActionProvider: {
    codeActionKinds: [
      CodeActionKind.QuickFix,
      CodeActionKind.RefactorRewrite,
      CodeActionKind.SourceFixAll,
      fixAllKind,
    ],
  },
  executeCommandProvider: { commands: [showNoteCommand] },
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: { label: 'OpenYurt' },
  codeLensProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Serves a connection until the client ends it. Diagnostics link to the `rules.md` at `rulesPage`. */
export function startServer(connection: Connection, { rulesPage }: { rulesPage?: URL }): void {
  let session: Session | undefined;
  connection.onInitialize((params) => {
    session ??= new Session(connection, params, rulesPage);
    return { capabilities, serverInfo: { name: 'yurt-language-server', version } };
  });
  connection.onExecuteCommand(({ arguments: given }) =>
    showMessage(connection, MessageType.Info, sanitize(String(given?.[0]))),
  );
  answerRequests(connection, () => session);
  connection.listen();
}
