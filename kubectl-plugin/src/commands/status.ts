import { type ClusterClient, hasProblem } from '@yurt-toolkit/cluster';
import {
  assess,
  assessPool,
  Evidence,
  parseSubjects,
  problemsOf,
  readSnapshot,
  select,
  type Selection,
  type Snapshot,
  type Subject,
} from '@yurt-toolkit/cluster/status';
import { count, quote, Refusal, suggestOr } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import type { StatusOptions } from '../definitions/status.js';
import { formatStatus, type StatusReport } from '../status/report.js';
import { watch } from '../status/watch.js';
import { print, printError, printNote, printWarning } from '../terminal/index.js';

interface Reading {
  readonly selection: Selection;
  readonly snapshot: Snapshot;
}

export function run(args: string[], options: StatusOptions): Promise<ExitStatus> {
  const subjects = parseSubjects(args);
  const { pool } = options;
  return runOnCluster(options, async (client) => {
    const settings = await clusterSettings(client, options);
    const { selection, snapshot } = await read(client, subjects, options);
    const reportOn = (evidence: Evidence): StatusReport => ({
      resources:
        pool === undefined ? assess(evidence, selection) : assessPool(evidence, selection, pool),
      missingPools: evidence.missingPools.filter(
        (missing) => (pool ?? missing.pool) === missing.pool,
      ),
    });
    const evidence = new Evidence(snapshot, settings);
    const report = reportOn(evidence);
    const present = evidence.resources.filter(selection.includes);
    const isFound = reportAbsence(subjects, present, selection.namespaces[0]);
    if (!isFound && present.length === 0) return exitStatus.refused;
    if (pool !== undefined) reportEmptyPool(pool, report, snapshot);
    if (options.watch) {
      await watch(client, selection, options, (news) => reportOn(new Evidence(news, settings)));
    } else {
      await print(formatStatus(report, options));
      if (options.problems) reportAllWell(report);
    }
    return isFound ? exitStatus.success : exitStatus.refused;
  });
}

/** A site runs what is in any namespace, so --pool looks in all of them if it may. */
async function read(
  client: ClusterClient,
  subjects: readonly Subject[],
  { allNamespaces, namespace, pool }: StatusOptions,
): Promise<Reading> {
  const readIn = async (place: string | undefined): Promise<Reading> => {
    const selection = await select(client, subjects, place);
    return { selection, snapshot: await readSnapshot(client, selection) };
  };
  if (allNamespaces) return readIn(undefined);
  const isWholeSite = pool !== undefined && namespace === undefined && subjects.length === 0;
  if (!isWholeSite) return readIn(client.namespace);
  return readIn(undefined).catch((error: unknown) => {
    if (!hasProblem(error, 'forbidden')) throw error;
    printWarning(`You may not read all namespaces, so only ${quote(client.namespace)} is shown.`);
    return readIn(client.namespace);
  });
}

/** Gives false if a resource that was asked for by name is missing. */
function reportAbsence(
  subjects: readonly Subject[],
  resources: Evidence['resources'],
  namespace: string | undefined,
): boolean {
  const where = namespace === undefined ? '' : ` in the namespace ${quote(namespace)}`;
  const advice = namespace === undefined ? '' : ' Choose another with -n, or all with -A.';
  const placeIf = (isNamespaced: boolean): string => (isNamespaced ? `${where}.${advice}` : '.');
  let isFound = true;
  for (const { definition, name } of subjects) {
    const { kind, namespaced } = definition;
    if (name === undefined) continue;
    if (resources.some((one) => one.kind === kind && one.metadata.name === name)) continue;
    printError(`There is no ${kind} ${quote(name)}${placeIf(namespaced)}`);
    isFound = false;
  }
  const isNamespaced = subjects.length === 0 || subjects.some((one) => one.definition.namespaced);
  if (isFound && resources.length === 0) printNote(`No resources found${placeIf(isNamespaced)}`);
  return isFound;
}

/** Refuses a name by which nothing at all is known. */
function reportEmptyPool(pool: string, report: StatusReport, { nodePools }: Snapshot): void {
  const { resources, missingPools } = report;
  if (resources.some(({ kind }) => kind !== 'NodePool')) return;
  if (nodePools === undefined || resources.length + missingPools.length > 0) {
    printNote(`None of the resources runs in the pool ${quote(pool)}.`);
    return;
  }
  const names = nodePools.map(({ metadata }) => metadata.name);
  const advice = suggestOr(pool, names, 'List the pools with "kubectl get nodepools".');
  throw new Refusal(`There is no NodePool ${quote(pool)}. ${advice}`);
}

function reportAllWell({ resources, missingPools }: StatusReport): void {
  if (resources.length === 0 || missingPools.length > 0 || resources.some(problemsOf)) return;
  printNote(`No problems in ${count(resources.length, 'resource')}.`);
}
