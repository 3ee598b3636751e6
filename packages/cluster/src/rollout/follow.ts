import type { Settings } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { pause } from '../connection/backoff.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { followSnapshots, readSnapshot } from '../status/snapshot.js';
import { reportOn, type RolloutReport } from './report.js';
import { rolloutSource, type RolloutSubject } from './state.js';

/** A controller retries, and may be about to replace a stuck pod. So a stall must last this long. */
const settleMilliseconds = 3000;

/**
 * Yields a report at first and after changes, and an error while the cluster is lost. It ends after
 * one that is not `under-way`, or when the signal fires.
 */
export async function* followRollout(
  client: ClusterClient,
  subject: RolloutSubject,
  settings: Settings,
  signal: AbortSignal,
): AsyncGenerator<RolloutReport | ClusterError> {
  const { selection, stateOf } = await rolloutSource(client, subject, settings);
  const left = new AbortController();
  const stop = AbortSignal.any([signal, left.signal]);
  const read = async (): Promise<RolloutReport> =>
    reportOn(stateOf(await readSnapshot(client, selection, stop)));
  // Watches of several kinds give no consistent moment, so an end is read again.
  const confirm = async (report: RolloutReport): Promise<RolloutReport | ClusterError> => {
    if (report.outcome === 'under-way') return report;
    if (mayPass(report)) await pause(settleMilliseconds, stop);
    return read().catch((error: unknown) => {
      if (error instanceof ClusterError && isGeneral(error)) return error;
      throw error;
    });
  };
  try {
    const first = await read();
    let latest = mayPass(first) ? await confirm(first) : first;
    yield latest;
    if (isEnd(latest)) return;
    for await (const news of followSnapshots(client, selection, stop)) {
      latest = news instanceof ClusterError ? news : await confirm(reportOn(stateOf(news)));
      yield latest;
      if (isEnd(latest)) return;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    left.abort();
  }
}

/** A halt is recorded, and stays. */
function mayPass({ outcome, phase }: RolloutReport): boolean {
  return outcome === 'stalled' && phase !== 'failed' && phase !== 'aborted';
}

function isEnd(news: RolloutReport | ClusterError): boolean {
  return !(news instanceof ClusterError) && news.outcome !== 'under-way';
}
