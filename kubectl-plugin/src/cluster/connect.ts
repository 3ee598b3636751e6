import {
  type ClusterClient,
  ClusterError,
  connect,
  type DetectedRuntime,
  type DetectedRuntimes,
  detectRuntimes,
  isGeneral,
  settingsUnder,
} from '@yurt-toolkit/cluster';
import { connectionOptions } from '@yurt-toolkit/cluster/connection';
import { Refusal, type Settings } from '@yurt-toolkit/core/model';
import { oldestKubernetes } from '@yurt-toolkit/schemas';
import { targetFlags } from '@yurt-toolkit/workspace';
import { version } from '../../../package.json';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { ClusterOptions } from '../definitions/cluster-options.js';
import type { TargetOptions } from '../definitions/options.js';
import { printNote, printWarning } from '../terminal/index.js';

/** Runs work against the cluster that the flags choose, and then closes every connection. */
export async function withCluster<T>(
  options: ClusterOptions,
  work: (client: ClusterClient) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const client = await connect({
    ...connectionOptions(options),
    namespace: options.namespace,
    timeoutMilliseconds: options.requestTimeout,
    signal,
    userAgent: `kubectl-yurt/${version}`,
  });
  try {
    await client.signIn();
    return await work(client);
  } finally {
    client.close();
  }
}

/** Takes each version from its flag, else from the cluster, and says on stderr which it took. */
export async function clusterTarget(
  client: ClusterClient,
  options: TargetOptions,
): Promise<{ settings: Settings; doubt: string | undefined }> {
  const flags = targetFlags(options);
  const kubernetes =
    flags.kubernetes ?? Math.max(await client.discovery.kubernetesMinor(), oldestKubernetes);
  const main: DetectedRuntimes =
    flags.openyurt === undefined || flags.openyurt === 'auto'
      ? await detectRuntimes(client)
      : { openyurt: flags.openyurt, evidence: 'from --openyurt-version', exceptions: new Map() };
  const exceptions = [...main.exceptions];
  const parts = [
    describeRuntime(main),
    ...exceptions.map(([kind, runtime]) => `for ${kind}: ${describeRuntime(runtime)}`),
  ];
  printNote(
    `Target in context ${client.context}: ${parts.join('; ')}; Kubernetes 1.${kubernetes}.`,
  );
  return { settings: settingsUnder(main, kubernetes), doubt: main.doubt };
}

/** The settings of `clusterTarget`, with a warning if they may be wrong. */
export async function clusterSettings(
  client: ClusterClient,
  options: TargetOptions,
): Promise<Settings> {
  const { settings, doubt } = await clusterTarget(client, options);
  if (doubt !== undefined) printWarning(doubt);
  return settings;
}

function describeRuntime({ openyurt, evidence }: DetectedRuntime): string {
  return `${/^\d/.test(openyurt) ? `OpenYurt ${openyurt}` : openyurt}, ${evidence}`;
}

/** The cluster's answer "no" is a refusal. Getting no answer is a failure. */
export function exitStatusFor(error: ClusterError): ExitStatus {
  return isGeneral(error) ? exitStatus.failed : exitStatus.refused;
}

/** `withCluster` for a command that exits with 1 when the cluster refuses it something. */
export async function runOnCluster<T>(
  options: ClusterOptions,
  work: (client: ClusterClient) => Promise<T>,
): Promise<T> {
  try {
    return await withCluster(options, work);
  } catch (error) {
    throw error instanceof ClusterError && !isGeneral(error) ? new Refusal(error.message) : error;
  }
}

/** What a watch tells, without its failures. Those get one warning until the cluster is back. */
export async function* whileConnected<T>(
  watch: AsyncIterable<T | ClusterError>,
): AsyncGenerator<T> {
  let isLost = false;
  for await (const news of watch) {
    if (news instanceof ClusterError) {
      if (!isLost) printWarning(`${news.message} Still trying.`);
    } else {
      if (isLost) printNote('Watching again.');
      yield news;
    }
    isLost = news instanceof ClusterError;
  }
}
