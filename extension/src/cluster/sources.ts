// From a row of the cluster view to the workspace's files.
import { readRollout } from '@yurt-toolkit/cluster/rollout';
import { quote, sanitize, UserError } from '@yurt-toolkit/core/model';
import type { ResourceSource } from '@yurt-toolkit/language-server/protocol';
import { commands, Disposable, Uri, workspace } from 'vscode';
import type { Server } from '../server.js';
import { chooseSource, showSource } from '../source.js';
import type { Chosen } from './chosen.js';
import { type Sides, sidesOfPool, sidesOfResource } from './sides.js';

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
    const { cluster, file } = await sidesOf(chosen, source.object);
    const { client, object, pool } = chosen;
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

async function sidesOf(
  { client, evidence, object, pool }: Chosen,
  written: object,
): Promise<Sides> {
  if (pool === undefined) return sidesOfResource(object, written, evidence.settings);
  const { name, namespace = '' } = object.metadata;
  const state = await readRollout(
    client,
    { kind: object.kind, namespace, name },
    evidence.settings,
  );
  return sidesOfPool(state, written, pool);
}

async function findSource(server: Server, { object }: Chosen): Promise<ResourceSource | undefined> {
  const { kind, metadata } = object;
  const sources = await server.sourcesOf({
    kind,
    name: metadata.name,
    namespace: metadata.namespace,
  });
  if (sources.length === 0) {
    throw new UserError(
      `No file of this workspace defines the ${kind} ${quote(metadata.name)}. Open the folder that holds its manifest.`,
    );
  }
  return chooseSource(sources, ({ overlay = '' }) => overlay);
}
