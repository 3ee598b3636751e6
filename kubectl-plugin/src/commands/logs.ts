import type { ClusterClient } from '@yurt-toolkit/cluster';
import {
  assess,
  Evidence,
  parseSubjects,
  podsInPool,
  type PoolHealth,
  type PoolPod,
  readSnapshot,
  type ResourceHealth,
  select,
  type Subject,
} from '@yurt-toolkit/cluster/status';
import { quote, quoteSome, suggestOr, UserError } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import { titleOf } from '../cluster/health.js';
import { type LogSource, printLogs } from '../cluster/logs.js';
import type { LogsOptions } from '../definitions/logs.js';
import { printError, printNote, printWarning } from '../terminal/index.js';

const kindsWithoutPools = ['NodePool', 'YurtStaticSet'];

export function run(args: string[], options: LogsOptions): Promise<ExitStatus> {
  const subject = onlySubject(args);
  return runOnCluster(options, async (client) => {
    const found = await findPods(client, subject, options);
    if (typeof found === 'string') {
      printError(found);
      return exitStatus.refused;
    }
    const { pool, pods } = found;
    const sources = chooseContainers(pods, options.container);
    if (pool.offline) {
      printWarning(`The pool ${quote(pool.name)} is offline, so its logs may be out of reach.`);
    }
    return printLogs(client, sources, options, pool.offline === true);
  });
}

function onlySubject(args: readonly string[]): Subject {
  const [subject, ...others] = parseSubjects(args);
  if (subject?.name === undefined || others.length > 0) {
    throw new UserError('Name one resource as KIND/NAME, such as "yurtappset/web".');
  }
  const { kind } = subject.definition;
  if (kindsWithoutPools.includes(kind)) {
    throw new UserError(`A ${kind} has no workload in a pool. Use "kubectl logs" on a pod.`);
  }
  return subject;
}

/** Gives a message if there is none to be had. */
async function findPods(
  client: ClusterClient,
  subject: Subject,
  options: LogsOptions,
): Promise<{ pool: PoolHealth; pods: PoolPod[] } | string> {
  const selection = await select(client, [subject], client.namespace);
  const snapshot = await readSnapshot(client, selection);
  const evidence = new Evidence(snapshot, await clusterSettings(client, {}));
  const owner = evidence.resources.find(selection.includes);
  const [resource] = assess(evidence, selection);
  const where = `in the namespace ${quote(client.namespace)}`;
  if (owner === undefined || resource === undefined) {
    return `There is no ${subject.definition.kind} ${quote(subject.name ?? '')} ${where}. Choose another with -n.`;
  }
  if (snapshot.pods === undefined) {
    return `You may not list pods ${where}. Ask the cluster's administrator for "list" on pods and "get" on pods/log.`;
  }
  const pool = choosePool(resource, options.pool);
  if (typeof pool === 'string') return pool;
  const pods = podsInPool(owner, pool.name, evidence);
  if (pods.length > 0) return { pool, pods };
  const why = pool.workload?.replicas === 0 ? 'It is scaled to 0 there.' : pool.reason;
  return `${titleOf(resource)} has no pod in the pool ${quote(pool.name)}. ${why ?? 'See "kubectl yurt status".'}`;
}

function choosePool(resource: ResourceHealth, name: string | undefined): PoolHealth | string {
  const { pools } = resource;
  const title = titleOf(resource);
  const names = pools.map((pool) => pool.name);
  const [first] = pools;
  if (first === undefined) return `${title} runs in no pool. See "kubectl yurt status".`;
  if (name === undefined) {
    if (pools.length === 1) return first;
    throw new UserError(`${title} runs in ${quoteSome(names)}. Choose one with --pool.`);
  }
  const advice = suggestOr(name, names, `It runs in ${quoteSome(names)}.`);
  const pool = pools.find((one) => one.name === name);
  return pool ?? `${title} does not run in the pool ${quote(name)}. ${advice}`;
}

function chooseContainers(pods: readonly PoolPod[], name: string | undefined): LogSource[] {
  const names = [...new Set(pods.flatMap(({ containers }) => containers))];
  if (name === undefined) {
    const chosen = new Set(pods.map(({ defaultContainer }) => defaultContainer));
    const others = names.filter((one) => !chosen.has(one));
    if (others.length > 0) printNote(`For the log of ${quoteSome(others, 'or')}, use -c.`);
    return pods.map((pod) => ({ pod, container: pod.defaultContainer }));
  }
  if (!names.includes(name)) {
    const advice = suggestOr(name, names, `Choose ${quoteSome(names, 'or')}.`);
    throw new UserError(`No pod in that pool has a container ${quote(name)}. ${advice}`);
  }
  return pods
    .filter((pod) => pod.containers.includes(name))
    .map((pod) => ({ pod, container: name }));
}
