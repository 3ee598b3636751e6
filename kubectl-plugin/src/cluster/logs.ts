import { StringDecoder } from 'node:string_decoder';
import { ApiError, type ClusterClient, ClusterError, hasProblem } from '@yurt-toolkit/cluster';
import type { PoolPod } from '@yurt-toolkit/cluster/status';
import { quote } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { LogsOptions } from '../definitions/logs.js';
import {
  isTerminal,
  print,
  printError,
  sanitizeLines,
  stdout,
  whenOutputCloses,
} from '../terminal/index.js';
import { exitStatusFor } from './connect.js';

export interface LogSource {
  readonly pod: PoolPod;
  readonly container: string;
}

/** The API server would dial a silent node for half a minute. */
const offlineTimeout = 5000;
/** Past this, a line that has no end yet is printed in pieces. */
const longestLine = 1 << 20;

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
      printError(`Cannot read the log of the pod ${quote(pod.name)}. ${explain(error, isOffline)}`);
      return exitStatusFor(error);
    }
  };

  const statuses = follow ? await Promise.all(sources.map(printOne)) : [];
  if (!follow) for (const source of sources) statuses.push(await printOne(source));
  return statuses.find((status) => status !== exitStatus.success) ?? exitStatus.success;
}

/** The usual advice is about the API server, which has only passed this request on to a node. */
function explain(error: ClusterError, isOffline: boolean): string {
  if (!hasProblem(error, 'server', 'timeout')) return error.message;
  if (isOffline) return 'Try again when its node is back, or read the log on the node.';
  const said = error instanceof ApiError ? `: ${error.status.message}` : ' in time';
  return `Its node did not answer the API server${said}. A node behind NAT is reached through OpenYurt's Raven, so check that too.`;
}

/** Whole lines, so that those of several pods do not mix. */
async function* asLines(bytes: AsyncIterable<Buffer>, prefix: string): AsyncGenerator<string> {
  const decoder = new StringDecoder();
  const format = (line: string): string => `${prefix}${isTerminal(stdout) ? inert(line) : line}\n`;
  let unfinished = '';
  for await (const chunk of bytes) {
    const lines = (unfinished + decoder.write(chunk)).split('\n');
    unfinished = (lines.at(-1)?.length ?? 0) > longestLine ? '' : (lines.pop() ?? '');
    yield lines.map(format).join('');
  }
  unfinished += decoder.end();
  if (unfinished !== '') yield format(unfinished);
}

/** A log is a stranger's text. Its tabs stay, its colours go, and other controls are spelt out. */
function inert(line: string): string {
  // eslint-disable-next-line no-control-regex -- colours start with the escape character
  const plain = line.replaceAll(/\u001b\[[\d;]*m|\r$/g, '');
  return plain.split('\t').map(sanitizeLines).join('\t');
}
