import { UserError } from '@yurt-toolkit/core/model';
import {
  type CancellationToken,
  type Connection,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import type * as allFeatures from '../features/index.js';
import { contextOf, type FileContext, type OpenFile, settingsFileAt } from '../features/context.js';
import {
  methods,
  type NewFileParams,
  type PreviewSubject,
  type RenderParams,
  type SnippetsParams,
  type SourcesParams,
  type TargetParams,
} from '../protocol/index.js';
import { fileOf } from '../workspace/files.js';
import type { Session } from './session.js';

type Features = typeof allFeatures;
type Handler<P, R> = (params: P, token: CancellationToken) => Promise<R>;
type AboutDocument = { readonly textDocument: TextDocumentIdentifier };
type Choice<File, P, R> = (features: Features) => (file: File, params: P) => R;

/** What an answer waits for, where it would be wrong, and not just poorer, without it. */
interface Needs<P> {
  readonly index?: boolean;
  /** The URI of the document whose builds it needs. */
  readonly buildsOf?: (params: P) => string;
}

const everyFile = { index: true };
const itsBuilds = { buildsOf: ({ textDocument }: AboutDocument) => textDocument.uri };

/** Connects each request to its feature. */
export function answerRequests(connection: Connection, current: () => Session | undefined): void {
  function answer<P, R>(
    respond: (features: Features, params: P, session: Session) => R,
    needs: Needs<P> = {},
  ): Handler<P, R> {
    return async (params, token) => {
      const session = current();
      if (session === undefined) {
        throw new ResponseError(ErrorCodes.ServerNotInitialized, 'Send "initialize" first.');
      }
      // Loaded late, with Kubernetes' documentation, so as not to delay the first diagnostics.
      const features = await import('../features/index.js');
      if (needs.index) await session.workspace.saved.idle();
      if (needs.buildsOf) await session.workspace.whenBuilt(fileOf(needs.buildsOf(params)));
      if (token.isCancellationRequested) {
        throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
      }
      try {
        return respond(features, params, session);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
      }
    };
  }

  function about<P extends AboutDocument, R>(
    inManifest: Choice<FileContext, P, R>,
    { inSettings, ...needs }: Needs<AboutDocument> & { inSettings?: Choice<OpenFile, P, R> } = {},
  ): Handler<P, R | null> {
    return answer<P, R | null>((features, params, session) => {
      const context = contextOf(session, params.textDocument.uri);
      if (context) return inManifest(features)(context, params);
      const settings = inSettings && settingsFileAt(session, params.textDocument.uri);
      return settings ? inSettings(features)(settings, params) : null;
    }, needs);
  }

  connection.onCompletion(
    about((all) => all.complete, { inSettings: (all) => all.completeSettings }),
  );
  connection.onHover(about((all) => all.hover, { inSettings: (all) => all.hoverOnSettings }));
  connection.onCodeAction(about((all) => all.codeActions, itsBuilds));
  connection.onDocumentSymbol(about((all) => all.outline));
  connection.onCodeLens(about((all) => all.codeLenses));
  connection.onDefinition(about((all) => all.definition, everyFile));
  connection.onReferences(about((all) => all.references, everyFile));
  connection.onPrepareRename(about((all) => all.prepareRename, everyFile));
  connection.onRenameRequest(about((all) => all.rename, everyFile));

  const render = answer(
    (features, params: RenderParams, session) => {
      session.previewed.add(params.uri);
      return features.preview(contextOf(session, params.uri), params);
    },
    { index: true, buildsOf: ({ uri }) => uri },
  );
  connection.onRequest(methods.render, render);
  const fleet = answer(
    (features, params: PreviewSubject, session) => {
      session.previewed.add(params.uri);
      return features.fleet(contextOf(session, params.uri), params, session.lastCommit);
    },
    { index: true, buildsOf: ({ uri }) => uri },
  );
  connection.onRequest(methods.fleet, fleet);
  connection.onRequest(
    methods.sources,
    answer(async (features, params: SourcesParams, session) => {
      await session.whenChecked();
      return features.sourcesOf(session.workspace, params);
    }, everyFile),
  );
  connection.onRequest(methods.checked, async () => current()?.whenChecked());
  connection.onRequest(
    methods.target,
    answer((features, { uri }: TargetParams, { workspace }) =>
      features.effectiveTarget(workspace, fileOf(uri)),
    ),
  );
  connection.onRequest(
    methods.listFile,
    answer((features, params: NewFileParams, { workspace }) =>
      features.listFile(workspace, params),
    ),
  );
  connection.onRequest(
    methods.snippets,
    answer((features, params: SnippetsParams | undefined, { workspace }) =>
      features.resourceSnippets(workspace.settingsFor(fileOf(params?.uri ?? '')).settings),
    ),
  );
}
