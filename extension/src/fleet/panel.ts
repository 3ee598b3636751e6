import { quoteSome, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { FleetCell, FleetTable, PreviewSubject } from '@yurt-toolkit/language-server/protocol';
import { Disposable, Uri, ViewColumn, type Webview, type WebviewPanel, window } from 'vscode';
import { packagedFiles } from '../packaged-files.js';
import { titleOf } from '../preview/address.js';
import type { Server } from '../server.js';
import { chooseSource, showSource } from '../source.js';
import { FleetMarkup } from './markup.js';

const viewType = 'yurt.fleet';

/** The one panel of fleet tables. It shows the document that it was last opened for. */
export class FleetPanel {
  private panel: WebviewPanel | undefined;
  private subject: PreviewSubject | undefined;
  private tables: readonly FleetTable[] = [];
  private markup: FleetMarkup | undefined;
  private isUpdating = false;
  private isStale = false;

  constructor(
    private readonly server: Server,
    private readonly extension: Uri,
  ) {}

  register(): Disposable {
    return Disposable.from(
      this.server.onDidChange(
        (isStale) => this.subject && isStale(this.subject.uri) && this.update(),
      ),
      window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: (panel, state) => {
          const uri = textAt(state, ['uri']);
          if (uri === undefined || this.panel) panel.dispose();
          else this.show({ uri, resource: textAt(state, ['resource']) }, panel);
          return Promise.resolve();
        },
      }),
    );
  }

  show(subject: PreviewSubject, restored?: WebviewPanel): void {
    this.subject = subject;
    this.tables = [];
    this.panel?.reveal(undefined, true);
    const beside = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    this.panel ??= this.adopt(restored ?? window.createWebviewPanel(viewType, 'Fleet', beside));
    this.panel.title = `Fleet of ${titleOf({ uri: subject.uri })}`;
    void this.update();
  }

  /** The document has got another address. */
  follow(from: Uri, to: Uri): void {
    if (this.subject?.uri === from.toString()) this.show({ ...this.subject, uri: to.toString() });
  }

  private adopt(panel: WebviewPanel): WebviewPanel {
    const { webview } = panel;
    const media = Uri.joinPath(this.extension, packagedFiles.media);
    webview.options = { enableScripts: true, localResourceRoots: [media] };
    webview.html = pageFor(webview, media);
    webview.onDidReceiveMessage(async (message: unknown) => {
      const link = valueAt(message, ['link']);
      if (typeof link === 'number') await this.open(this.markup?.links[link]);
      // A page that was hidden starts empty.
      else await this.update();
    });
    panel.onDidDispose(() => {
      this.panel = this.subject = undefined;
    });
    return panel;
  }

  /** One request at a time, so that quick typing makes no queue. */
  private async update(): Promise<void> {
    this.isStale = true;
    if (this.isUpdating) return;
    this.isUpdating = true;
    while (this.isStale && this.subject && this.panel?.visible) {
      this.isStale = false;
      await this.draw(this.subject);
    }
    this.isUpdating = false;
  }

  private async draw(subject: PreviewSubject): Promise<void> {
    const { tables, notes, isInterrupted } = await this.server
      .ask('yurt/fleet', subject)
      .catch((error: unknown) => ({ tables: [], notes: [String(error)], isInterrupted: true }));
    if (subject !== this.subject) return;
    // A half-typed line leaves nothing to show, and a table that vanished would lose its place.
    const keepsLast = isInterrupted && this.tables.length > 0;
    if (!keepsLast) this.tables = tables;
    this.markup = new FleetMarkup({ tables: this.tables, notes }, keepsLast);
    void this.panel?.webview.postMessage({ subject, html: this.markup.text });
  }

  private async open(cell: FleetCell | undefined): Promise<void> {
    const source = await chooseSource(cell?.sources ?? [], ({ pools }) => quoteSome(pools));
    const isFirst = this.panel?.viewColumn === ViewColumn.One;
    if (source) await showSource(source, isFirst ? ViewColumn.Two : ViewColumn.One);
  }
}

function pageFor(webview: Webview, media: Uri): string {
  const address = (file: string): string =>
    webview.asWebviewUri(Uri.joinPath(media, file)).toString();
  const { cspSource } = webview;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}">
<link rel="stylesheet" href="${address('fleet.css')}">
</head>
<body>
<input type="search" placeholder="Find a pool" aria-label="Find a pool">
<main></main>
<p id="none" class="note" role="status" hidden>No pool has that in its name.</p>
<script src="${address('fleet.js')}"></script>
</body>
</html>`;
}
