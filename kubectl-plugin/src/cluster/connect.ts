import {
  type ClusterClient,
  ClusterError,
  connect,
  detectKubernetes,
  detectRuntime,
  isGeneral,
} from '@yurt-toolkit/cluster';
import { connectionOptions } from '@yurt-toolkit/cluster/connection';
import { defaultSettings, type Settings } from '@yurt-toolkit/core/model';
import { version } from '../../../package.json';
import type { ClusterOptions } from '../definitions/cluster-options.js';
import type { TargetOptions } from '../definitions/options.js';
import { type ExitStatus, exitStatus } from '../frame/exit-status.js';
import { targetFlags } from '../input/index.js';
import { printError, printNote } from '../terminal/index.js';

/** Runs work against the cluster that the flags choose, and then closes every connection. */
export async function withCluster<T>(
  options: ClusterOptions,
  work: (client: ClusterClient) => Promise<T>,
): Promise<T> {
  const client = await connect({
    ...connectionOptions(options),
    namespace: options.namespace,
    timeoutMilliseconds: options.requestTimeout,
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
export async function clusterSettings(
  client: ClusterClient,
  options: TargetOptions,
): Promise<Settings> {
  const flags = targetFlags(options);
  const kubernetes = flags.kubernetes ?? (await detectKubernetes(client));
  const { openyurt, evidence } =
    flags.openyurt === undefined || flags.openyurt === 'auto'
      ? await detectRuntime(client)
      : { openyurt: flags.openyurt, evidence: 'from --openyurt-version' };
  const runtime = /^\d/.test(openyurt) ? `OpenYurt ${openyurt}` : openyurt;
  printNote(
    `Target in context ${client.context}: ${runtime}, ${evidence}; Kubernetes 1.${kubernetes}.`,
  );
  return { ...defaultSettings, openyurt, kubernetes, literal: true };
}

/** The cluster's answer "no" is a refusal. Getting no answer is a failure. */
export function exitStatusFor(error: ClusterError): ExitStatus {
  return isGeneral(error) ? exitStatus.failed : exitStatus.refused;
}

/** `withCluster` for a command that exits with 1 when the cluster refuses it something. */
export async function runOnCluster(
  options: ClusterOptions,
  work: (client: ClusterClient) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  try {
    return await withCluster(options, work);
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    printError(error.message);
    return exitStatusFor(error);
  }
}
