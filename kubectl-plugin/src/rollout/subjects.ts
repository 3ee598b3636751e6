// Which resources a command of `rollout` is about, and how it goes through them.
import type { ClusterClient } from '@yurt-toolkit/cluster';
import { readRollout, type RolloutState, type RolloutSubject } from '@yurt-toolkit/cluster/rollout';
import { parseSubjects } from '@yurt-toolkit/cluster/status';
import { analyseSource } from '@yurt-toolkit/core/engine';
import { quote, Refusal, UserError } from '@yurt-toolkit/core/model';
import { isWorkloadKind } from '@yurt-toolkit/schemas';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import type { RolloutOptions } from '../definitions/rollout.js';
import { openInput } from '../input/index.js';
import { printError } from '../terminal/index.js';

/** With no namespace, it is in the connection's. */
type Named = Omit<RolloutSubject, 'namespace'> & { readonly namespace?: string | undefined };

type Outcome = Promise<ExitStatus> | Promise<void>;

export async function forEachSubject(
  args: readonly string[],
  options: RolloutOptions,
  work: (state: RolloutState, client: ClusterClient) => Outcome,
): Promise<ExitStatus> {
  const named = [...namedIn(args), ...(await namedInFiles(options))];
  if (named.length === 0) {
    throw new UserError('Name a resource as KIND/NAME, such as "yurtappset/web", or with -f.');
  }
  return runOnCluster(options, async (client) => {
    const settings = await clusterSettings(client, options);
    return forEachApart(named, async ({ kind, name, namespace = client.namespace }) => {
      const state = await readRollout(client, { kind, namespace, name }, settings);
      return (await work(state, client)) ?? exitStatus.success;
    });
  });
}

/** A refusal for one does not stop the others. */
export async function forEachApart<T>(
  items: readonly T[],
  work: (item: T) => Outcome,
): Promise<ExitStatus> {
  let status: ExitStatus = exitStatus.success;
  for (const item of items) {
    try {
      status = (await work(item)) || status;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      printError(error.message);
      status = exitStatus.refused;
    }
  }
  return status;
}

function namedIn(args: readonly string[]): Named[] {
  return parseSubjects(args).map(({ definition: { kind }, name }) => {
    if (!isWorkloadKind(kind)) {
      throw new UserError(
        `A ${kind} has no rollout of its own. Name a YurtAppSet or a YurtAppDaemon.`,
      );
    }
    if (name) return { kind, name };
    throw new UserError(`Name the ${kind}, as in "${kind.toLowerCase()}/web".`);
  });
}

async function namedInFiles(options: RolloutOptions): Promise<Named[]> {
  if ((options.filename ?? options.kustomize) === undefined) return [];
  const { sources, failures } = await openInput([], options, { forOneCluster: true });
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  const named = sources
    .flatMap((source) => analyseSource(source).documents)
    .flatMap(({ document, readable, objects }) => {
      if (readable && objects.every(({ ours, resource }) => resource ?? !ours)) return objects;
      throw new UserError(
        `${document.file}:${document.line}: This document cannot be read. "kubectl yurt validate" says why.`,
      );
    })
    .flatMap(({ resource }): Named[] => {
      if (resource === undefined || !isWorkloadKind(resource.kind)) return [];
      const { name = '', namespace } = resource.metadata;
      return [{ kind: resource.kind, name, namespace: namespace || undefined }];
    });
  if (named.length === 0) throw new UserError('The input holds no YurtAppSet or YurtAppDaemon.');
  const asked = options.namespace;
  const stray = named.find(({ namespace = asked }) => asked !== undefined && namespace !== asked);
  if (stray === undefined) return named;
  throw new UserError(
    `The ${stray.kind} ${quote(stray.name)} is in the namespace ${quote(stray.namespace ?? '')}. Leave out -n.`,
  );
}
