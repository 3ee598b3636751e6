import {
  clientCommands,
  type FleetResult,
  type InitializationOptions,
  methods,
  type NewFileParams,
  type PreviewChangedParams,
  type PreviewSubject,
  type RenderParams,
  type RenderResult,
  type ResourceSnippet,
  type ResourceSource,
  settingsSection,
  type SnippetsParams,
  type SourcesParams,
  type TargetParams,
  type TargetResult,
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
  type WorkspaceEdit as ProtocolEdit,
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
    this.client.onNotification(methods.previewChanged, ({ uris }: PreviewChangedParams) => {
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

  render(params: RenderParams): Promise<RenderResult> {
    return this.ask(methods.render, params);
  }

  fleet(subject: PreviewSubject): Promise<FleetResult> {
    return this.ask(methods.fleet, subject);
  }

  sourcesOf(params: SourcesParams): Promise<ResourceSource[]> {
    return this.ask(methods.sources, params);
  }

  targetOf(document: Uri): Promise<TargetResult> {
    return this.ask(methods.target, { uri: document.toString() } satisfies TargetParams);
  }

  snippetsFor(document: Uri | undefined): Promise<ResourceSnippet[]> {
    return this.ask(methods.snippets, { uri: document?.toString() } satisfies SnippetsParams);
  }

  /** The edit that adds a file to the `resources` of a kustomization. */
  async listFile(kustomization: Uri, name: string): Promise<WorkspaceEdit> {
    const params: NewFileParams = { kustomization: kustomization.toString(), name };
    const edit = await this.ask<ProtocolEdit>(methods.listFile, params);
    return this.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  private async ask<Result>(method: string, params: object): Promise<Result> {
    await this.start();
    if (this.client.state === State.Stopped) {
      throw new Error('The language server has stopped. Run "OpenYurt: Restart Server".');
    }
    return this.client.sendRequest(method, params);
  }
}
