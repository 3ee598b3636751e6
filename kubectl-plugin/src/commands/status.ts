import {
  type ClusterClient,
  ClusterError,
  describeMissingPool,
  type MissingPool,
} from '@yurt-toolkit/cluster';
import {
  assess,
  Evidence,
  followSnapshots,
  parseSubjects,
  readSnapshot,
  type ResourceHealth,
  select,
  type Selection,
  type Subject,
} from '@yurt-toolkit/cluster/status';
import { deepEqual, quote, type Settings } from '@yurt-toolkit/core/model';
import { clusterSettings, runOnCluster } from '../cluster/connect.js';
import { formatHealth, titleOf } from '../cluster/health.js';
import type { StatusOptions } from '../definitions/status.js';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { toJson } from '../reporters/json-list.js';
import {
  colours,
  print,
  printError,
  printNote,
  printWarning,
  sanitizeLines,
  whenOutputCloses,
} from '../terminal/index.js';

type Format = StatusOptions['output'];

export function run(args: string[], options: StatusOptions): Promise<ExitStatus> {
  const subjects = parseSubjects(args);
  return runOnCluster(options, async (client) => {
    const settings = await clusterSettings(client, options);
    const namespace = options.allNamespaces ? undefined : client.namespace;
    const selection = await select(client, subjects, namespace);
    const evidence = new Evidence(await readSnapshot(client, selection), settings);
    const resources = assess(evidence, selection);
    const isFound = reportAbsence(subjects, resources, namespace);
    if (!isFound && resources.length === 0) return exitStatus.refused;
    if (options.watch) await watch(client, selection, settings, options.output);
    else await print(format(resources, evidence.missingPools, options.output, 2));
    return isFound ? exitStatus.success : exitStatus.refused;
  });
}

/** Gives false if a resource that was asked for by name is missing. */
function reportAbsence(
  subjects: readonly Subject[],
  resources: readonly ResourceHealth[],
  namespace: string | undefined,
): boolean {
  const where = namespace === undefined ? '' : ` in the namespace ${quote(namespace)}`;
  const advice = namespace === undefined ? '' : ' Choose another with -n, or all with -A.';
  const placeIf = (isNamespaced: boolean): string => (isNamespaced ? `${where}.${advice}` : '.');
  let isFound = true;
  for (const { definition, name } of subjects) {
    const { kind, namespaced } = definition;
    if (name === undefined) continue;
    if (resources.some((resource) => resource.kind === kind && resource.name === name)) continue;
    printError(`There is no ${kind} ${quote(name)}${placeIf(namespaced)}`);
    isFound = false;
  }
  const isNamespaced = subjects.length === 0 || subjects.some((one) => one.definition.namespaced);
  if (isFound && resources.length === 0) printNote(`No resources found${placeIf(isNamespaced)}`);
  return isFound;
}

function format(
  resources: readonly ResourceHealth[],
  missing: readonly MissingPool[],
  output: Format,
  indent = 0,
): string {
  if (output === 'json') {
    return toJson({ resources, missingPools: missing.length > 0 ? missing : undefined }, indent);
  }
  return [
    ...resources.map((resource) => formatHealth(resource, colours)),
    ...missing.map((pool) => sanitizeLines(`${describeMissingPool(pool)}\n`)),
  ].join('\n');
}

/** Text shows each resource that changed. JSON gives the whole report again, on one line. */
async function watch(
  client: ClusterClient,
  selection: Selection,
  settings: Settings,
  output: Format,
): Promise<void> {
  let shown: Map<string, ResourceHealth> | undefined;
  let shownMissing: readonly MissingPool[] = [];
  let isLost = false;
  const outputClosed = whenOutputCloses();
  try {
    for await (const news of followSnapshots(client, selection, outputClosed)) {
      if (news instanceof ClusterError) {
        if (!isLost) printWarning(`${news.message} Still trying.`);
        isLost = true;
        continue;
      }
      if (isLost) printNote('Watching again.');
      isLost = false;
      const evidence = new Evidence(news, settings);
      const resources = assess(evidence, selection);
      const missing = evidence.missingPools;
      const isSameMissing = deepEqual(missing, shownMissing);
      const now = new Map(resources.map((resource) => [titleOf(resource), resource]));
      const changed = resources.filter((one) => !deepEqual(shown?.get(titleOf(one)), one));
      const deleted = [...(shown?.keys() ?? [])].filter((title) => !now.has(title));
      if (shown && changed.length + deleted.length === 0 && isSameMissing) continue;
      shown = now;
      shownMissing = missing;
      const farewells = deleted.map((title) => sanitizeLines(`${title}  deleted\n`)).join('');
      await print(
        output === 'json'
          ? format(resources, missing, output)
          : `${format(changed, isSameMissing ? [] : missing, output)}${farewells}\n`,
      );
    }
  } catch (error) {
    if (!outputClosed.aborted) throw error;
  }
}
