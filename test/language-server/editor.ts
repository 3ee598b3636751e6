import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  type Diagnostic,
  type Position,
  type TextEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { shortLived } from '../harness/process.js';

export const serverFile = fileURLToPath(
  new URL('../../dist/yurt-language-server.cjs', import.meta.url),
);

/** What VS Code declares, as far as the server looks. */
const richCapabilities = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    codeLens: { refreshSupport: true },
  },
  textDocument: {
    completion: { completionItem: { snippetSupport: true } },
    hover: { contentFormat: ['markdown'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

/** A client that drives a language server over stdio. Names of files count from `folder`. */
export class Editor {
  readonly process: ChildProcess;
  readonly connection;
  /** The answers to `workspace/configuration`, by section. */
  settings: Record<string, unknown> = {};
  /** Every notification and request from the server, in order. */
  readonly received: { method: string; params: unknown }[] = [];
  private readonly published = new Map<string, Diagnostic[]>();
  private readonly waiting = new Map<string, (found: Diagnostic[], version?: number) => void>();
  private readonly documents = new Map<string, TextDocument>();
  private version = 0;

  constructor(
    readonly folder: string,
    [program, ...args]: readonly string[] = [process.execPath, ...shortLived, serverFile],
    env = process.env,
  ) {
    this.process = spawn(program!, [...args, '--stdio'], {
      env,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const connection = createProtocolConnection(this.process.stdout!, this.process.stdin!);
    this.connection = connection;
    this.process.on('exit', () => connection.dispose());
    connection.onRequest((method, params) => {
      this.received.push({ method, params });
      return method === 'workspace/configuration'
        ? params.items.map(({ section }) => this.settings[section] ?? null)
        : null;
    });
    connection.onNotification((method, params) => {
      this.received.push({ method, params });
      if (method !== 'textDocument/publishDiagnostics') return;
      this.published.set(params.uri, params.diagnostics);
      this.waiting.get(params.uri)?.(params.diagnostics, params.version);
    });
    connection.listen();
  }

  async initialize(params: object = {}): Promise<this> {
    const uri = pathToFileURL(this.folder).href;
    await this.request('initialize', {
      processId: null,
      rootUri: uri,
      workspaceFolders: [{ uri, name: 'test' }],
      capabilities: richCapabilities,
      ...params,
    });
    await this.notify('initialized', {});
    return this;
  }

  async stop(): Promise<void> {
    if (this.process.exitCode !== null) return;
    this.process.kill();
    await once(this.process, 'exit');
  }

  uri(name: string): string {
    return /^\w+:/.test(name) ? name : pathToFileURL(join(this.folder, name)).href;
  }

  request(method: string, params?: object) {
    return this.connection.sendRequest(method, params);
  }

  notify(method: string, params?: object): Promise<void> {
    return this.connection.sendNotification(method, params);
  }

  /** Sends a `textDocument/...` request. */
  ask(method: string, name: string, params: object = {}) {
    return this.request(`textDocument/${method}`, {
      textDocument: { uri: this.uri(name) },
      ...params,
    });
  }

  /** Opens a document or replaces its text, and gives the diagnostics of that version. */
  show(name: string, text = readFileSync(join(this.folder, name), 'utf8')): Promise<Diagnostic[]> {
    const uri = this.uri(name);
    if (this.documents.has(uri)) return this.change(name, [{ text }]);
    const version = ++this.version;
    this.documents.set(uri, TextDocument.create(uri, 'yaml', version, text));
    void this.notify('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version, text },
    });
    return this.diagnosticsOf(uri, version);
  }

  change(
    name: string,
    contentChanges: Parameters<typeof TextDocument.update>[1],
  ): Promise<Diagnostic[]> {
    const uri = this.uri(name);
    const version = ++this.version;
    TextDocument.update(this.documents.get(uri)!, contentChanges, version);
    void this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
    return this.diagnosticsOf(uri, version);
  }

  /** Shows a text in which a bar marks the cursor, and gives the bar's position. */
  async point(name: string, marked: string): Promise<Position> {
    const offset = marked.lastIndexOf('|');
    await this.show(name, marked.slice(0, offset) + marked.slice(offset + 1));
    return this.documents.get(this.uri(name))!.positionAt(offset);
  }

  async close(name: string): Promise<void> {
    this.documents.delete(this.uri(name));
    await this.notify('textDocument/didClose', { textDocument: { uri: this.uri(name) } });
    await this.indexed();
  }

  /** `type` is 1 for made, 2 for changed and 3 for removed. */
  watched(name: string, type: 1 | 2 | 3): Promise<void> {
    return this.notify('workspace/didChangeWatchedFiles', {
      changes: [{ uri: this.uri(name), type }],
    });
  }

  /** Waits for the index, as rendering does. */
  async indexed(): Promise<void> {
    await this.request('yurt/render', { uri: 'none:' });
  }

  /** Waits until the diagnostics of every file have been sent. */
  async checked(): Promise<void> {
    await this.request('yurt/checked');
  }

  /** The files that have diagnostics, by their names. */
  problems(): [string, Diagnostic[]][] {
    return [...this.published]
      .filter(([, found]) => found.length > 0)
      .map(([uri, found]) => [
        relative(this.folder, fileURLToPath(uri)).replaceAll(sep, '/'),
        found,
      ]);
  }

  /** The rule ids that were last published for a file. */
  rules(name: string): unknown[] | undefined {
    return this.diagnostics(name)?.map(({ code }) => code);
  }

  diagnostics(name: string): Diagnostic[] | undefined {
    return this.published.get(this.uri(name));
  }

  messages(method: string): unknown[] {
    return this.received.filter((message) => message.method === method).map(({ params }) => params);
  }

  /** The text of an open or saved file, with edits applied. */
  edited(name: string, edits: TextEdit[]): string {
    const uri = this.uri(name);
    const document =
      this.documents.get(uri) ??
      TextDocument.create(uri, 'yaml', 0, readFileSync(new URL(uri), 'utf8'));
    return TextDocument.applyEdits(document, edits);
  }

  private diagnosticsOf(uri: string, version: number): Promise<Diagnostic[]> {
    return new Promise((resolve) => {
      this.waiting.set(
        uri,
        (found, published = version) => published === version && resolve(found),
      );
    });
  }
}
