import { type ClusterClient, ClusterError } from '@yurt-toolkit/cluster';
import { explainLogFailure, inertLine, linesOf, type PoolPod } from '@yurt-toolkit/cluster/status';
import { quote } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { LogsOptions } from '../definitions/logs.js';
import { isTerminal, print, printError, stdout, whenOutputCloses } from '../terminal/index.js';
import { exitStatusFor } from './connect.js';

export interface LogSource {
  readonly pod: PoolPod;
  readonly container: string;
}

/** The API server would dial a silent node for half a minute. */
const offlineTimeout = 5000;

/** Prints one log after another, or all at once if they are followed. One that fails stops no other. */
export async function printLogs(
  client: ClusterClient,
  sources: readonly LogSource[],
  options: LogsOptions,
  isOffline: boolean,
): Promise<ExitStatus> {
  const { follow, previous, timestamps, tail = -1, since = 0 } = options;
  const tailLines = tail < 0 ? undefined : tail;
  const sinceSeconds = since > 0 ? Math.ceil(since / 1000) : undefined;
  const signal = whenOutputCloses();
  const timeoutMilliseconds = options.requestTimeout ?? (isOffline ? offlineTimeout : undefined);

  const printOne = async ({ pod, container }: LogSource): Promise<ExitStatus> => {
    const query = { container, follow, previous, timestamps, tailLines, sinceSeconds };
    const bytes = client.log(pod, query, { signal, timeoutMilliseconds, retries: 0 });
    const prefix = sources.length > 1 ? `[pod/${pod.name}/${container}] ` : '';
    try {
      const isRaw = prefix === '' && !isTerminal(stdout);
      for await (const piece of isRaw ? bytes : asLines(bytes, prefix)) await print(piece);
      return exitStatus.success;
    } catch (error) {
      if (signal.aborted) return exitStatus.success;
      if (!(error instanceof ClusterError)) throw error;
      const why = explainLogFailure(error, isOffline);
      printError(`Cannot read the log of the pod ${quote(pod.name)}. ${why}`);
      return exitStatusFor(error);
    }
  };

  const statuses = follow ? await Promise.all(sources.map(printOne)) : [];
  if (!follow) for (const source of sources) statuses.push(await printOne(source));
  return statuses.find((status) => status !== exitStatus.success) ?? exitStatus.success;
}

/** Whole lines, so that those of several pods do not mix. */
async function* asLines(bytes: AsyncIterable<Buffer>, prefix: string): AsyncGenerator<string> {
  const format = (line: string): string =>
    `${prefix}${isTerminal(stdout) ? inertLine(line) : line}\n`;
  for await (const lines of linesOf(bytes)) yield lines.map(format).join('');
}
