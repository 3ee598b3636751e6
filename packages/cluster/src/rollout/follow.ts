import type { Settings } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { pause } from '../connection/backoff.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { followSnapshots, readSnapshot, type Snapshot } from '../status/snapshot.js';
import { hasStalled, isUnderWay, reportOn, type RolloutReport } from './report.js';
import { rolloutSource, type RolloutSubject } from './state.js';

/** A controller retries, and may be about to replace a stuck pod. So a stall must last this long. */
const settleMilliseconds = 3000;

/**
 * Yields a report on each subject at first and after changes, and an error while the cluster is
 * lost. It ends when one has stalled or none is `under-way`, or when the signal fires.
 */
export async function* followRollouts(
  client: ClusterClient,
  subjects: readonly RolloutSubject[],
  settings: Settings,
  signal: AbortSignal,
): AsyncGenerator<RolloutReport[] | ClusterError> {
  const sources = await Promise.all(subjects.map((one) => rolloutSource(client, one, settings)));
  const selection = {
    kinds: [...new Set(sources.flatMap((source) => source.selection.kinds))],
    namespaces: [...new Set(subjects.map(({ namespace }) => namespace))],
    includes: () => true,
    withRollouts: true,
  };
  const left = new AbortController();
  const stop = AbortSignal.any([signal, left.signal]);
  /** The last report on each subject whose end is sure. */
  const ends: (RolloutReport | undefined)[] = [];
  const reportsOn = (snapshot: Snapshot): RolloutReport[] =>
    sources.map(({ stateOf }, index) => ends[index] ?? reportOn(stateOf(snapshot)));
  // Watches of several kinds give no consistent moment, so an end is read again.
  const confirm = async (seen: RolloutReport[]): Promise<RolloutReport[] | ClusterError> => {
    if (seen.every((report, index) => isUnderWay(report) || ends[index])) return seen;
    if (seen.some(mayPass)) await pause(settleMilliseconds, stop);
    try {
      const again = reportsOn(await readSnapshot(client, selection, stop));
      return seen.map((report, index) => (isUnderWay(report) ? report : (again[index] ?? report)));
    } catch (error) {
      if (error instanceof ClusterError && isGeneral(error)) return error;
      throw error;
    }
  };
  async function* allNews(): AsyncGenerator<RolloutReport[] | ClusterError> {
    const first = reportsOn(await readSnapshot(client, selection, stop));
    yield first.some(mayPass) ? await confirm(first) : first;
    for await (const news of followSnapshots(client, selection, stop)) {
      yield news instanceof ClusterError ? news : await confirm(reportsOn(news));
    }
  }
  try {
    for await (const news of allNews()) {
      yield news;
      if (news instanceof ClusterError) continue;
      if (news.some(hasStalled) || !news.some(isUnderWay)) return;
      for (const [index, report] of news.entries()) if (!isUnderWay(report)) ends[index] = report;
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
