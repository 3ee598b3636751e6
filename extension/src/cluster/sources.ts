// From a row of the cluster view to the workspace's files.
import { quote, sanitize, UserError } from '@yurt-toolkit/core/model';
import type { ResourceSource } from '@yurt-toolkit/language-server/protocol';
import { commands, Disposable, Uri, workspace } from 'vscode';
import type { Server } from '../server.js';
import { chooseSource, showSource } from '../source.js';
import { type Chosen, rolloutOf } from './chosen.js';
import { sidesOfPool, sidesOfResource } from './sides.js';

const scheme = 'yurt-cluster';

export async function openSource(server: Server, chosen: Chosen): Promise<void> {
  const source = await findSource(server, chosen);
  if (source) await showSource(source);
}

/** Read-only differences between the cluster and a file, each as of the moment it was asked for. */
export class Comparisons {
  private readonly texts = new Map<string, string>();
  private made = 0;
  private readonly parts = Disposable.from(
    workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  constructor(private readonly server: Server) {}

  async show(chosen: Chosen): Promise<void> {
    const source = await findSource(this.server, chosen);
    if (source === undefined) return;
    if (source.object === undefined) {
      throw new UserError(
        'Its overlay is not built, so it cannot be compared. Open its source to see why.',
      );
    }
    const { client, evidence, object, pool } = chosen;
    const { cluster, file } =
      pool === undefined
        ? sidesOfResource(object, source.object, evidence.settings)
        : sidesOfPool(await rolloutOf(chosen), source.object, pool);
    const name = pool === undefined ? object.metadata.name : `${object.metadata.name} in ${pool}`;
    const place = source.overlay ?? workspace.asRelativePath(Uri.parse(source.uri));
    const sides = [cluster, file].map((text) => {
      const uri = Uri.from({ scheme, path: `/${name}.yaml`, query: String(++this.made) });
      this.texts.set(uri.toString(), text);
      return uri;
    });
    const title = `${name} (${client.context} ↔ ${place})${cluster === file ? ': the same' : ''}`;
    await commands.executeCommand('vscode.diff', ...sides, sanitize(title));
  }

  dispose(): void {
    this.parts.dispose();
  }
}

async function findSource(server: Server, { object }: Chosen): Promise<ResourceSource | undefined> {
  const [{ kind }, { name, namespace }] = [object, object.metadata];
  const sources = await server.ask('yurt/sources', { kind, name, namespace });
  if (sources.length === 0) {
    throw new UserError(
      `No file of this workspace defines the ${kind} ${quote(name)}. Open the folder that holds its manifest.`,
    );
  }
  return chooseSource(sources, ({ overlay = '' }) => overlay);
}
