// Which resources a command of `rollout` is about, and how it goes through them.
import type { ClusterClient } from '@yurt-toolkit/cluster';
import type { RolloutSubject } from '@yurt-toolkit/cluster/rollout';
import { parseSubjects } from '@yurt-toolkit/cluster/status';
import { analyseFile } from '@yurt-toolkit/core/engine';
import { quote, Refusal, type Settings, UserError } from '@yurt-toolkit/core/model';
import { isWorkloadKind } from '@yurt-toolkit/schemas';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import type { RolloutOptions } from '../definitions/rollout.js';
import { openInput } from '../input/index.js';
import { printError } from '../terminal/index.js';

/** With no namespace, it is in the connection's. */
type Named = Omit<RolloutSubject, 'namespace'> & { readonly namespace?: string | undefined };

export interface Job {
  readonly client: ClusterClient;
  readonly subject: RolloutSubject;
  readonly settings: Settings;
}

/** A refusal for one does not stop the others. */
export async function forEachSubject(
  args: readonly string[],
  options: RolloutOptions,
  work: (job: Job) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  const named = [...namedIn(args), ...(await namedInFiles(options))];
  if (named.length === 0) {
    throw new UserError('Name a resource as KIND/NAME, such as "yurtappset/web", or with -f.');
  }
  return runOnCluster(options, async (client) => {
    const settings = await clusterSettings(client, options);
    let worst: ExitStatus = exitStatus.success;
    for (const { kind, name, namespace = client.namespace } of named) {
      const subject = { kind, namespace, name };
      const status = await work({ client, subject, settings }).catch(reportRefusal);
      if (status > worst) worst = status;
    }
    return worst;
  });
}

function reportRefusal(error: unknown): ExitStatus {
  if (!(error instanceof Refusal)) throw error;
  printError(error.message);
  return exitStatus.refused;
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
    .flatMap((source) => analyseFile(source.file, source.read(), source.settings).documents)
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
