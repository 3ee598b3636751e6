import { sanitize } from '@yurt-toolkit/core/model';
import {
  CodeActionKind,
  type Connection,
  MessageType,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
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
  connection.onInitialized(() => session?.initialized());
  connection.onShutdown(() => session?.stop());
  connection.onDidChangeConfiguration(({ settings }) => session?.settingsChanged(settings));
  connection.onDidChangeWatchedFiles(({ changes }) => session?.filesChanged(changes));

  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => session?.documentChanged(document));
  documents.onDidClose(({ document }) => session?.documentClosed(document.uri));
  // Not every client watches files.
  documents.onDidSave(({ document }) => session?.filesChanged([document]));
  documents.listen(connection);

  connection.onExecuteCommand(({ arguments: given }) =>
    showMessage(connection, MessageType.Info, sanitize(String(given?.[0]))),
  );
  answerRequests(connection, () => session);
  connection.listen();
}
