// The entry of the bundle that talks to a cluster.
import { unwatchFile, watchFile } from 'node:fs';
import {
  type ClusterClient,
  ClusterError,
  connect,
  kubeconfigFiles,
  messageOf,
  pause,
  withoutFlags,
} from '@yurt-toolkit/cluster';
import { type SteeringAction, steerings } from '@yurt-toolkit/cluster/rollout';
import { UserError } from '@yurt-toolkit/core/model';
import { commands, Disposable, window } from 'vscode';
import { version } from '../../../package.json';
import { withoutLinks } from '../plain-text.js';
import type { Server } from '../server.js';
import type { Chosen } from './chosen.js';
import type { Content, Item } from './item.js';
import { Logs } from './logs.js';
import { followCluster, objectOf, type Overview } from './overview.js';
import { Comparisons, openSource } from './sources.js';
import { steerRollout } from './steer.js';
import { contentOf } from './tree.js';

/** A rollout to many pools changes something all the time, and other extensions share the process. */
const restMilliseconds = 1000;
const retryMilliseconds = 30_000;
const kubeconfigPolling = { interval: 1000, persistent: false };

export interface Host {
  readonly server: Server;
  readonly show: (content: Content) => void;
}

/** Follows the cluster of the current context while the view is on screen, and runs its commands. */
export class Session {
  private watching: AbortController | undefined;
  private latest: { readonly client: ClusterClient; readonly overview: Overview } | undefined;
  private readonly kubeconfigs = kubeconfigFiles(process.env);
  private readonly parts: Disposable;

  constructor(private readonly host: Host) {
    const [logs, comparisons] = [new Logs(), new Comparisons(host.server)];
    const steering = (Object.keys(steerings) as SteeringAction[]).map((action) =>
      this.command(action, (chosen) => steerRollout(chosen, action)),
    );
    this.parts = Disposable.from(
      logs,
      comparisons,
      ...steering,
      this.command('source', (chosen) => openSource(host.server, chosen)),
      this.command('compare', (chosen) => comparisons.show(chosen)),
      this.command('logs', (chosen) => logs.follow(chosen)),
      commands.registerCommand('yurt.cluster.stopLogs', () => logs.stop()),
      commands.registerCommand('yurt.cluster.reconnect', this.reconnect),
    );
    for (const file of this.kubeconfigs) watchFile(file, kubeconfigPolling, this.reconnect);
  }

  watch(): void {
    if (this.watching) return;
    this.watching = new AbortController();
    void this.keepWatching(this.watching.signal);
  }

  stopWatching(): void {
    this.watching?.abort();
    this.watching = this.latest = undefined;
  }

  dispose(): void {
    this.stopWatching();
    for (const file of this.kubeconfigs) unwatchFile(file, this.reconnect);
    this.parts.dispose();
  }

  private readonly reconnect = (): void => {
    if (!this.watching) return;
    this.stopWatching();
    this.watch();
  };

  private async keepWatching(signal: AbortSignal): Promise<void> {
    // The rows from before may be another context's.
    this.host.show({ message: 'Connecting…', items: [] });
    do {
      let client: ClusterClient | undefined;
      try {
        client = await connect({ signal, userAgent: `yurt-toolkit-vscode/${version}` });
        await this.follow(client, signal);
      } catch (error) {
        client?.close();
        if (signal.aborted) return;
        const message = withoutFlags(messageOf(error));
        this.host.show({ context: client?.context, message, items: [] });
        await pause(retryMilliseconds, signal).catch(() => undefined);
      }
    } while (!signal.aborted);
  }

  private async follow(client: ClusterClient, signal: AbortSignal): Promise<void> {
    let content: Content = { items: [] };
    for await (const news of followCluster(client, signal)) {
      signal.throwIfAborted();
      if (news instanceof ClusterError) {
        const age = content.items.length > 0 ? 'Out of date. ' : '';
        content = { ...content, message: `${age}${withoutFlags(news.message)} Still trying.` };
      } else {
        this.latest = { client, overview: news };
        content = contentOf(news);
      }
      this.host.show({ ...content, context: client.context });
      await pause(restMilliseconds, signal);
    }
  }

  private command(name: string, run: (chosen: Chosen) => Promise<void>): Disposable {
    return commands.registerCommand(`yurt.cluster.${name}`, async (item: Item | undefined) => {
      try {
        await run(this.chosenBy(item));
      } catch (error) {
        // The editor's own report of an error would make links of what the cluster says.
        void window.showErrorMessage(withoutLinks(withoutFlags(messageOf(error))));
      }
    });
  }

  private chosenBy(item: Item | undefined): Chosen {
    const { client, overview } = this.latest ?? {};
    const object = overview && item?.subject && objectOf(overview.evidence, item.subject);
    if (!client || !overview || !object) {
      throw new UserError('That row is no longer in the cluster view. Choose it again.');
    }
    return { client, evidence: overview.evidence, object, pool: item.pool };
  }
}
