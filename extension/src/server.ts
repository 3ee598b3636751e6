import {
  clientCommands,
  type InitializationOptions,
  previewChanged,
  type PreviewChangedParams,
  type Requests,
  settingsSection,
} from '@yurt-toolkit/language-server/protocol';
import {
  EventEmitter,
  type ExtensionContext,
  type Uri,
  window,
  workspace,
  type WorkspaceEdit,
} from 'vscode';
import {
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
} from 'vscode-languageclient/node';
import { servedDocuments } from './documents.js';
import { packagedFiles } from './packaged-files.js';
import { withRuleLink } from './rules-page.js';

/** Says whether what was derived from the document with this URI may be out of date. */
export type IsStale = (uri: string) => boolean;

/** The bundled language server, which starts when it is first needed. */
export class Server {
  private readonly client: LanguageClient;
  private readonly changed = new EventEmitter<IsStale>();
  private started: Promise<void> | undefined;

  readonly onDidChange = this.changed.event;

  constructor(context: ExtensionContext) {
    const module = context.asAbsolutePath(packagedFiles.server);
    this.client = new LanguageClient(
      settingsSection,
      'OpenYurt',
      { module, transport: TransportKind.ipc },
      {
        documentSelector: servedDocuments,
        // A request that a restart cuts off belongs in the log. A server that fails is still shown.
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: (): InitializationOptions => ({
          commands: Object.values(clientCommands),
          trusted: workspace.isTrusted,
        }),
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withRuleLink)),
        },
      },
    );
    this.client.onNotification(previewChanged, ({ uris }: PreviewChangedParams) => {
      const stale = new Set(uris);
      this.changed.fire((uri) => stale.has(uri));
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.changed.fire(() => true);
    });
  }

  get isStarted(): boolean {
    return this.started !== undefined;
  }

  start(): Promise<void> {
    return (this.started ??= this.client.start());
  }

  /** Also revives a server that failed to start, or that the client has given up on. */
  async restart(): Promise<void> {
    this.started = this.stop().then(() => this.client.start());
    await this.started;
    window.setStatusBarMessage('Restarted the OpenYurt language server', 5000);
  }

  /** The client kills a server that does not stop in time, and logs that. */
  async stop(): Promise<void> {
    await Promise.allSettled([this.started]);
    if (this.client.isRunning()) await Promise.allSettled([this.client.stop()]);
  }

  /** The edit that adds a file to the `resources` of a kustomization. */
  async listFile(kustomization: Uri, name: string): Promise<WorkspaceEdit> {
    const edit = await this.ask('yurt/listFile', { kustomization: kustomization.toString(), name });
    return this.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  async ask<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
    await this.start();
    if (this.client.state === State.Stopped) {
      throw new Error('The language server has stopped. Run "OpenYurt: Restart Server".');
    }
    return this.client.sendRequest(method, params);
  }
}
