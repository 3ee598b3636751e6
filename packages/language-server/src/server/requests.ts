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
import type { PreviewSubject, Requests } from '../protocol/index.js';
import { fileOf } from '../workspace/files.js';
import type { Session } from './session.js';

type Features = typeof allFeatures;
type Handler<P, R> = (params: P, token: CancellationToken) => Promise<R>;
type Respond<P, R> = (features: Features, params: P, session: Session) => R;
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
  function answer<P, R>(respond: Respond<P, R>, needs: Needs<P> = {}): Handler<P, R> {
    return async (params, token) => {
      const session = current();
      if (session === undefined) {
        throw new ResponseError(ErrorCodes.ServerNotInitialized, 'Send "initialize" first.');
      }
      // Loaded late, with Kubernetes' documentation, so as not to delay the first diagnostics.
      const features = await import('../features/index.js');
      session.workspace.readAll();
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

  function onOwn<M extends keyof Requests>(
    method: M,
    respond: Respond<Requests[M][0], Requests[M][1] | Promise<Requests[M][1]>>,
    needs?: Needs<Requests[M][0]>,
  ): void {
    connection.onRequest(method, answer(respond, needs));
  }

  const toRender = { index: true, buildsOf: ({ uri }: PreviewSubject) => uri };
  const previewed = (session: Session, { uri }: PreviewSubject): FileContext | undefined => {
    session.previewed.add(uri);
    return contextOf(session, uri);
  };
  onOwn('yurt/render', (all, asked, one) => all.preview(previewed(one, asked), asked), toRender);
  onOwn(
    'yurt/fleet',
    (all, asked, session) => all.fleet(previewed(session, asked), asked, session.lastCommit),
    toRender,
  );
  onOwn('yurt/sources', async (all, asked, session) => {
    await session.whenChecked();
    return all.sourcesOf(session.workspace, asked);
  });
  onOwn('yurt/target', (all, { uri }, { workspace }) =>
    all.effectiveTarget(workspace, fileOf(uri)),
  );
  onOwn('yurt/listFile', (all, asked, { workspace }) => all.listFile(workspace, asked));
  onOwn('yurt/snippets', (all, asked, { workspace }) =>
    all.resourceSnippets(workspace.settings.of(fileOf(asked?.uri ?? '')).settings),
  );
  connection.onRequest('yurt/checked', async () => current()?.whenChecked());
}
