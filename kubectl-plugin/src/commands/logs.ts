import {
  assess,
  Evidence,
  followSnapshots,
  parseSubjects,
  podsInPool,
  type PoolHealth,
  type PoolPod,
  readSnapshot,
  type ResourceHealth,
  select,
  type Subject,
} from '@yurt-toolkit/cluster/status';
import { quote, quoteSome, Refusal, suggestOr, titleOf, UserError } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../cli/exit-status.js';
import { clusterSettings, runOnCluster, whileConnected } from '../cluster/connect.js';
import { LogPrinter, type LogSource } from '../logs/printer.js';
import type { LogsOptions } from '../definitions/logs.js';
import { printNote, printWarning } from '../terminal/index.js';

const kindsWithoutPools = ['NodePool', 'YurtStaticSet'];

export function run(args: string[], options: LogsOptions): Promise<ExitStatus> {
  const subject = onlySubject(args);
  return runOnCluster(options, async (client) => {
    const selection = await select(client, [subject], client.namespace);
    const snapshot = await readSnapshot(client, selection);
    const settings = await clusterSettings(client, {});
    const evidence = new Evidence(snapshot, settings);
    const owner = evidence.resources.find(selection.includes);
    const [resource] = assess(evidence, selection);
    const where = `in the namespace ${quote(client.namespace)}`;
    if (owner === undefined || resource === undefined) {
      throw new Refusal(
        `There is no ${subject.definition.kind} ${quote(subject.name ?? '')} ${where}. Choose another with -n.`,
      );
    }
    if (snapshot.pods === undefined) {
      throw new Refusal(
        `You may not list pods ${where}. Ask the cluster's administrator for "list" on pods and "get" on pods/log.`,
      );
    }
    const pool = choosePool(resource, options.pool);
    const pods = podsInPool(owner, pool.name, evidence);
    if (pods.length === 0) {
      const why = pool.workload?.replicas === 0 ? 'It is scaled to 0 there.' : pool.reason;
      throw new Refusal(
        `${titleOf(resource)} has no pod in the pool ${quote(pool.name)}. ${why ?? 'See "kubectl yurt status".'}`,
      );
    }
    const { container } = options;
    checkContainer(pods, container);
    if (pool.offline) {
      printWarning(`The pool ${quote(pool.name)} is offline, so its logs may be out of reach.`);
    }

    const printer = new LogPrinter(client, options, pool.offline === true);
    if (!options.follow || options.previous) return printer.printAll(sourcesIn(pods, container));
    const later = async function* (): AsyncGenerator<LogSource[]> {
      for await (const news of whileConnected(followSnapshots(client, selection, printer.signal))) {
        const now = new Evidence(news, settings);
        const present = now.resources.find(selection.includes);
        yield present ? sourcesIn(podsInPool(present, pool.name, now), container) : [];
      }
    };
    return printer.follow(sourcesIn(pods, container), later());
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

function choosePool(resource: ResourceHealth, name: string | undefined): PoolHealth {
  const { pools } = resource;
  const title = titleOf(resource);
  const names = pools.map((pool) => pool.name);
  const [first] = pools;
  if (first === undefined)
    throw new Refusal(`${title} runs in no pool. See "kubectl yurt status".`);
  if (name === undefined) {
    if (pools.length === 1) return first;
    throw new UserError(`${title} runs in ${quoteSome(names)}. Choose one with --pool.`);
  }
  const advice = suggestOr(name, names, `It runs in ${quoteSome(names)}.`);
  const pool = pools.find((one) => one.name === name);
  if (pool) return pool;
  throw new Refusal(`${title} does not run in the pool ${quote(name)}. ${advice}`);
}

function checkContainer(pods: readonly PoolPod[], name: string | undefined): void {
  const names = [...new Set(pods.flatMap(({ containers }) => containers))];
  if (name === undefined) {
    const chosen = new Set(pods.map(({ defaultContainer }) => defaultContainer));
    const others = names.filter((one) => !chosen.has(one));
    if (others.length > 0) printNote(`For the log of ${quoteSome(others, 'or')}, use -c.`);
  } else if (!names.includes(name)) {
    const advice = suggestOr(name, names, `Choose ${quoteSome(names, 'or')}.`);
    throw new UserError(`No pod in that pool has a container ${quote(name)}. ${advice}`);
  }
}

function sourcesIn(pods: readonly PoolPod[], name: string | undefined): LogSource[] {
  return pods
    .map((pod) => ({ pod, container: name ?? pod.defaultContainer }))
    .filter(({ pod, container }) => pod.containers.includes(container));
}
