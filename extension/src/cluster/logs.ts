import { ClusterError, connect, messageOf, withoutFlags } from '@yurt-toolkit/cluster';
import {
  explainLogFailure,
  inertLine,
  linesOf,
  podsInPool,
  type PoolPod,
} from '@yurt-toolkit/cluster/status';
import { quote, UserError } from '@yurt-toolkit/core/model';
import { commands, window } from 'vscode';
import { withoutIcons } from '../plain-text.js';
import type { Chosen } from './chosen.js';

const tailLines = 1000;

interface LogSource {
  readonly pod: PoolPod;
  readonly container: string;
}

/** Follows one container's log at a time, in the Output panel. */
export class Logs {
  private readonly output = window.createOutputChannel('OpenYurt Pod Log', 'log');
  private following: AbortController | undefined;

  async follow({ client, evidence, object, pool = '' }: Chosen): Promise<void> {
    const pods = podsInPool(object, pool, evidence);
    if (pods.length === 0) {
      throw new UserError(
        `${quote(object.metadata.name)} has no pod in the pool ${quote(pool)}, or you may not list pods. Point at the pool's row to see its state.`,
      );
    }
    const source = await choose(pods);
    if (source === undefined) return;
    this.stop();
    const following = (this.following = new AbortController());
    this.output.clear();
    this.output.show(true);
    void commands.executeCommand('setContext', 'yurt.followsLog', true);
    void this.print(client.context, source, following.signal).finally(() => {
      if (this.following === following) this.stop();
    });
  }

  stop(): void {
    this.following?.abort();
    this.following = undefined;
    void commands.executeCommand('setContext', 'yurt.followsLog', false);
  }

  dispose(): void {
    this.stop();
    this.output.dispose();
  }

  /** It has a connection of its own, since the view closes its one when it is hidden. */
  private async print(context: string, source: LogSource, signal: AbortSignal): Promise<void> {
    const { pod, container } = source;
    const write = (lines: readonly string[]): void => {
      if (!signal.aborted) this.output.append(lines.map((one) => `${inertLine(one)}\n`).join(''));
    };
    write([
      `# The container ${quote(container)} of ${quote(pod.name)} in the context "${context}"`,
    ]);
    try {
      const client = await connect({ context, signal });
      const bytes = client.log(pod, { container, follow: true, tailLines }, { retries: 0 });
      for await (const lines of linesOf(bytes)) write(lines);
      write(['# The log has ended.']);
    } catch (error) {
      const why = error instanceof ClusterError ? explainLogFailure(error) : messageOf(error);
      write([`# Cannot read the log. ${withoutFlags(why)}`]);
    }
  }
}

async function choose(pods: readonly PoolPod[]): Promise<LogSource | undefined> {
  const choices = pods.flatMap((pod) =>
    pod.containers.map((container) => ({
      label: withoutIcons(container),
      description: withoutIcons(pod.name),
      pod,
      container,
    })),
  );
  if (choices.length === 1) return choices[0];
  const options = { placeHolder: 'The container whose log to follow', matchOnDescription: true };
  return window.showQuickPick(choices, options);
}
