import { type ClusterClient, ClusterError } from '@yurt-toolkit/cluster';
import { explainLogFailure, inertLine, linesOf, type PoolPod } from '@yurt-toolkit/cluster/status';
import { quote } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { LogsOptions } from '../definitions/logs.js';
import {
  isTerminal,
  print,
  printError,
  printNote,
  stdout,
  whenOutputCloses,
} from '../terminal/index.js';
import { exitStatusFor } from '../cluster/connect.js';

export interface LogSource {
  readonly pod: PoolPod;
  readonly container: string;
}

/** The API server would dial a silent node for half a minute. */
const offlineTimeout = 5000;

export class LogPrinter {
  private readonly failure = new AbortController();
  readonly signal = AbortSignal.any([whenOutputCloses(), this.failure.signal]);
  /** Set once lines come from more than one container. */
  private isPrefixed = false;

  constructor(
    private readonly client: ClusterClient,
    private readonly options: LogsOptions,
    private readonly isOffline: boolean,
  ) {}

  /** Prints one log after another. One that fails stops no other. */
  async printAll(sources: readonly LogSource[]): Promise<ExitStatus> {
    this.isPrefixed = sources.length > 1;
    const statuses: ExitStatus[] = [];
    for (const source of sources) statuses.push(await this.print(source, this.options.tail));
    return statuses.find((status) => status !== exitStatus.success) ?? exitStatus.success;
  }

  /** Follows each container from when it has started, and again after each restart. It gives up if all the first logs fail. */
  async follow(
    first: readonly LogSource[],
    later: AsyncIterable<readonly LogSource[]>,
  ): Promise<ExitStatus> {
    const pods = new Set(first.map(({ pod }) => pod.name));
    let followed = new Set<string>();
    const start = (sources: readonly LogSource[], tail?: number): Promise<ExitStatus>[] => {
      const started = sources.filter(({ pod, container }) => pod.runs.has(container));
      const runOf = ({ pod, container }: LogSource): string => pod.runs.get(container) ?? '';
      const fresh = started.filter((source) => !followed.has(runOf(source)));
      followed = new Set(started.map(runOf));
      return fresh.map((source) => {
        this.isPrefixed ||= pods.add(source.pod.name).size > 1;
        return this.print(source, tail);
      });
    };
    const ending = Promise.all(start(first, this.options.tail)).then((statuses) => {
      if (statuses.includes(exitStatus.success)) return exitStatus.success;
      if (statuses.length > 0) this.failure.abort();
      else printNote('No container has started yet. Waiting for one.');
      return statuses[0] ?? exitStatus.success;
    });
    // All that a later run has written is new.
    for await (const sources of later) void start(sources);
    return ending;
  }

  private async print({ pod, container }: LogSource, tail = -1): Promise<ExitStatus> {
    const { signal, isOffline } = this;
    const { follow, previous, timestamps, since = 0, requestTimeout } = this.options;
    const tailLines = tail < 0 ? undefined : tail;
    const sinceSeconds = since > 0 ? Math.ceil(since / 1000) : undefined;
    const timeoutMilliseconds = requestTimeout ?? (isOffline ? offlineTimeout : undefined);
    const query = { container, follow, previous, timestamps, tailLines, sinceSeconds };
    const bytes = this.client.log(pod, query, { signal, timeoutMilliseconds, retries: 0 });
    const format = (line: string): string => {
      const prefix = this.isPrefixed ? `[pod/${pod.name}/${container}] ` : '';
      return `${prefix}${isTerminal(stdout) ? inertLine(line) : line}\n`;
    };
    try {
      // Where several pods may write, only whole lines keep them from mixing.
      if (follow || this.isPrefixed || isTerminal(stdout)) {
        for await (const lines of linesOf(bytes)) await print(lines.map(format).join(''));
      } else {
        for await (const piece of bytes) await print(piece);
      }
      return exitStatus.success;
    } catch (error) {
      if (signal.aborted) return exitStatus.success;
      if (!(error instanceof ClusterError)) throw error;
      const why = explainLogFailure(error, isOffline);
      printError(`Cannot read the log of the pod ${quote(pod.name)}. ${why}`);
      return exitStatusFor(error);
    }
  }
}
