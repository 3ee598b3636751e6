import { isList, isObject } from '@yurt-toolkit/core/model';
import { type InitializeParams, MarkupKind } from 'vscode-languageserver';
import { clientCommands } from '../protocol/index.js';

/** What the editor can do, as far as the features' answers depend on it. */
export interface Client {
  readonly snippets: boolean;
  readonly markdownHover: boolean;
  readonly nestedSymbols: boolean;
  readonly previews: boolean;
  readonly showsFleet: boolean;
  readonly suggests: boolean;
  readonly trustsWorkspace: boolean;
}

export function clientOf(params: InitializeParams): Client {
  const { textDocument } = params.capabilities;
  const options = isObject(params.initializationOptions) ? params.initializationOptions : {};
  const commands = isList(options.commands) ? options.commands : [];
  return {
    snippets: textDocument?.completion?.completionItem?.snippetSupport ?? false,
    markdownHover: textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) ?? false,
    nestedSymbols: textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ?? false,
    previews: commands.includes(clientCommands.preview),
    showsFleet: commands.includes(clientCommands.showFleet),
    suggests: commands.includes(clientCommands.suggest),
    trustsWorkspace: options.trusted === true,
  };
}
