import { clientCommands } from '@yurt-toolkit/language-server/protocol';
import { commands, type ExtensionContext, type TextDocument, workspace } from 'vscode';
import { provideClusterView } from './cluster/view.js';
import { needsServer } from './documents.js';
import { FleetPanel } from './fleet/panel.js';
import { newResource } from './new-resource.js';
import {
  comparePools,
  type Origin,
  previewAllPools,
  previewOnePool,
  subjectOf,
} from './preview/commands.js';
import { followManifests } from './preview/follow.js';
import { providePreviews } from './preview/provider.js';
import { showRules, showRulesCommand } from './rules-page.js';
import { Server } from './server.js';
import { selectTarget, selectTargetCommand } from './target/select.js';
import { showTarget } from './target/status-item.js';

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = new Server(context);
  activeServer = server;
  const fleet = new FleetPanel(server, context.extensionUri);

  const handlers = {
    [clientCommands.preview]: previewAllPools,
    [clientCommands.showFleet]: (origin: Origin) => fleet.show(subjectOf(origin)),
    'yurt.previewPool': (origin: Origin) => previewOnePool(server, origin),
    'yurt.comparePools': (origin: Origin) => comparePools(server, origin),
    [selectTargetCommand]: () => selectTarget(server),
    'yurt.newResource': () => newResource(server),
    [showRulesCommand]: (rule?: string) => showRules(context.extensionUri, rule),
    'yurt.restartServer': () => server.restart(),
  };

  function startFor(document: TextDocument): void {
    // The client itself reports a server that fails to start.
    if (!server.isStarted && needsServer(document)) server.start().catch(() => undefined);
  }

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(name, handler)),
    providePreviews(server),
    followManifests((from, to) => fleet.follow(from, to)),
    fleet.register(),
    provideClusterView(context, server),
    showTarget(server),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidSaveTextDocument(startFor),
    // The server learns of trust only when it starts.
    workspace.onDidGrantWorkspaceTrust(() => server.isStarted && server.restart()),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
