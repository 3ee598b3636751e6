import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { settingsFileName } from '@yurt-toolkit/workspace';
import {
  CodeLensRefreshRequest,
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MessageType,
  WatchKind,
  type WorkspaceFoldersChangeEvent,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { diagnosticsFor } from '../features/diagnostics.js';
import { methods, type PreviewChangedParams } from '../protocol/index.js';
import { fileOf, isOnDisk } from '../workspace/files.js';
import { Workspace } from '../workspace/workspace.js';
import { type Client, clientOf } from './client.js';
import { Configuration } from './configuration.js';
import { showMessage } from './messages.js';
import { Publisher } from './publisher.js';

/** How long the first diagnostics wait for a client that does not answer about its settings. */
const settingsPatienceMilliseconds = 1000;

const watchers = [
  { globPattern: '**/*.{yaml,yml,json}' },
  { globPattern: `**/${settingsFileName}` },
  // What else goes into a build, and can change its findings.
  { globPattern: '**/{Kustomization,*.tpl,*.env}' },
  // When a folder is moved or removed, only the folder itself is reported.
  { globPattern: '**/*', kind: WatchKind.Create | WatchKind.Delete },
];

/** The server's state from `initialize` on: it follows the editor, and publishes what results. */
export class Session {
  readonly client: Client;
  readonly workspace: Workspace;
  /** Documents that were rendered, whose preview may outlive their editor. */
  readonly previewed = new Set<string>();
  private readonly publisher: Publisher;
  private readonly configuration: Configuration;
  private readonly explainedCauses = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly params: InitializeParams,
    rulesPage: URL,
  ) {
    const failed = (error: unknown): void => this.logFailure(error);
    this.client = clientOf(params);
    const workspace = new Workspace(
      { changed: () => this.publisher.anythingChanged(), failed },
      this.client.trustsWorkspace,
    );
    this.workspace = workspace;
    this.publisher = new Publisher({
      files: () => [...workspace.open.keys(), ...workspace.settings.faults.keys()],
      diagnose: (file) => {
        if (workspace.isPending(file)) return undefined;
        this.explainLimitations(file);
        return diagnosticsFor(workspace, file, rulesPage.href);
      },
      send: (file, diagnostics) => {
        const { version } = workspace.open.get(file) ?? {};
        this.logIfFails(
          connection.sendDiagnostics({ uri: workspace.uriOf(file), version, diagnostics }),
        );
      },
      published: (edited) => this.announce(edited),
      failed,
    });
    const canPull = params.capabilities.workspace?.configuration ?? false;
    this.configuration = new Configuration(connection, workspace, canPull);
    this.configuration.receive(params.initializationOptions);
    workspace.setRoots(foldersOf(params).map(fileOf).filter(isOnDisk));
    if (!canPull) this.publisher.start();
  }

  initialized(): void {
    const { client, workspace } = this.connection;
    const abilities = this.params.capabilities.workspace;
    if (abilities?.didChangeWatchedFiles?.dynamicRegistration) {
      this.logIfFails(client.register(DidChangeWatchedFilesNotification.type, { watchers }));
    }
    if (abilities?.didChangeConfiguration?.dynamicRegistration) {
      this.logIfFails(client.register(DidChangeConfigurationNotification.type));
    }
    if (abilities?.workspaceFolders) {
      workspace.onDidChangeWorkspaceFolders((event) => this.foldersChanged(event));
    }
    const answered = Promise.race([this.configuration.pull(), sleep(settingsPatienceMilliseconds)]);
    this.logIfFails(answered.finally(() => this.publisher.start()));
  }

  stop(): void {
    this.publisher.stop();
    this.workspace.stop();
  }

  documentChanged(document: TextDocument): void {
    const { uri, version } = document;
    this.workspace.setDocument({ uri, version, text: document.getText() });
    this.publisher.fileEdited(fileOf(uri));
  }

  documentClosed(uri: string): void {
    this.workspace.closeDocument(uri);
    this.publisher.fileClosed(fileOf(uri));
    this.logIfFails(this.connection.sendDiagnostics({ uri, diagnostics: [] }));
  }

  filesChanged(files: readonly { uri: string }[]): void {
    for (const { uri } of files) this.workspace.fileChanged(fileOf(uri));
  }

  settingsChanged(settings: unknown): void {
    this.configuration.receive(settings);
    this.logIfFails(this.configuration.pull());
  }

  private foldersChanged({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const gone = removed.map(({ uri }) => fileOf(uri));
    const kept = this.workspace.roots.filter((root) => !gone.includes(root));
    this.workspace.setRoots([...kept, ...added.map(({ uri }) => fileOf(uri)).filter(isOnDisk)]);
    this.logIfFails(this.configuration.pull());
  }

  /** Says once why less is checked. What a repository itself causes is left to `yurt/target`. */
  private explainLimitations(file: string): void {
    for (const { lastingCause, message } of this.workspace.limitationsOf(file)) {
      if (lastingCause === undefined || this.explainedCauses.has(lastingCause)) continue;
      this.explainedCauses.add(lastingCause);
      this.logIfFails(showMessage(this.connection, MessageType.Info, message));
    }
  }

  /** Tells the client that what it derived from one edited file, or from any, may be stale. */
  private announce(edited: string | undefined): void {
    const { connection, workspace } = this;
    if (this.client.previews) {
      const files = edited === undefined ? [...workspace.open.keys()] : [edited];
      const others = edited === undefined ? this.previewed : [];
      const uris = new Set([...files.map((file) => workspace.uriOf(file)), ...others]);
      const params: PreviewChangedParams = { uris: [...uris] };
      this.logIfFails(connection.sendNotification(methods.previewChanged, params));
    }
    if (edited === undefined && this.params.capabilities.workspace?.codeLens?.refreshSupport) {
      this.logIfFails(connection.sendRequest(CodeLensRefreshRequest.type));
    }
  }

  /** A client that refuses a request must not end the server. */
  private logIfFails(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.logFailure(error));
  }

  private logFailure(error: unknown): void {
    this.connection.console.error(inspect(error));
  }
}

function foldersOf(params: InitializeParams): string[] {
  if (params.workspaceFolders?.length) return params.workspaceFolders.map(({ uri }) => uri);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- simple clients send nothing else
  return params.rootUri ? [params.rootUri] : [];
}
