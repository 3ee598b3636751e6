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
import { settingsFileAt, type FileContext, contextOf } from '../features/context.js';
import {
  methods,
  type RenderParams,
  type SnippetsParams,
  type TargetParams,
} from '../protocol/index.js';
import { fileOf } from '../workspace/files.js';
import type { Session } from './session.js';

type Features = typeof allFeatures;
type Handler<P, R> = (params: P, token: CancellationToken) => Promise<R>;
type AboutDocument = { readonly textDocument: TextDocumentIdentifier };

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
    respond: (features: Features, context: FileContext, params: P, session: Session) => R,
    needs?: Needs<AboutDocument>,
  ): Handler<P, R | null> {
    return answer<P, R | null>((features, params, session) => {
      const context = contextOf(session.workspace, params.textDocument.uri);
      return context ? respond(features, context, params, session) : null;
    }, needs);
  }

  connection.onCompletion(
    answer((features, params, { workspace, client }) => {
      const context = contextOf(workspace, params.textDocument.uri);
      if (context) return features.complete(context, params, client);
      const settings = settingsFileAt(workspace, params.textDocument.uri);
      return settings ? features.completeSettings(settings, params, client) : null;
    }),
  );
  connection.onHover(
    answer((features, { textDocument, position }, { workspace, client }) => {
      const context = contextOf(workspace, textDocument.uri);
      if (context) return features.hover(context, position, client);
      const settings = settingsFileAt(workspace, textDocument.uri);
      return settings ? features.hoverOnSettings(settings, position, client) : null;
    }),
  );
  connection.onCodeAction(
    about((features, context, params) => features.codeActions(context, params), itsBuilds),
  );
  connection.onDocumentSymbol(
    about((features, context, _, { client }) => features.outline(context, client)),
  );
  connection.onCodeLens(
    about((features, context, _, { client }) => features.codeLenses(context, client)),
  );
  connection.onDefinition(
    about((features, context, { position }) => features.definition(context, position), everyFile),
  );
  connection.onReferences(
    about((features, context, params) => features.references(context, params), everyFile),
  );
  connection.onPrepareRename(
    about(
      (features, context, { position }) => features.prepareRename(context, position),
      everyFile,
    ),
  );
  connection.onRenameRequest(
    about((features, context, params) => features.rename(context, params), everyFile),
  );

  connection.onRequest(
    methods.render,
    answer(
      (features, params: RenderParams, { workspace, previewed }) => {
        previewed.add(params.uri);
        return features.preview(contextOf(workspace, params.uri), params);
      },
      { index: true, buildsOf: ({ uri }) => uri },
    ),
  );
  connection.onRequest(
    methods.target,
    answer((features, { uri }: TargetParams, { workspace }) =>
      features.effectiveTarget(workspace, fileOf(uri)),
    ),
  );
  connection.onRequest(
    methods.snippets,
    answer((features, params: SnippetsParams | undefined, { workspace }) =>
      features.resourceSnippets(workspace.settingsFor(fileOf(params?.uri ?? '')).settings),
    ),
  );
}
