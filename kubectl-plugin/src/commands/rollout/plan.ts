import { existsSync } from 'node:fs';
import { readRollout, stagedRollout } from '@yurt-toolkit/cluster/rollout';
import { hasHealth } from '@yurt-toolkit/cluster/status';
import {
  findPlan,
  isRenderable,
  planNameOf,
  render,
  rolloutKeys,
  type Scope,
  type ScopeEntry,
  type WorkloadResource,
} from '@yurt-toolkit/core/kinds';
import { outlineOf, type Rollout, rolloutOf } from '@yurt-toolkit/core/live';
import { quote, titleOf } from '@yurt-toolkit/core/model';
import { kindNamedBy } from '@yurt-toolkit/schemas';
import { scopeFinder } from '@yurt-toolkit/workspace';
import { type ExitStatus, exitStatus } from '../../cli/exit-status.js';
import { withCluster } from '../../cluster/connect.js';
import { withNamespaces } from '../../cluster/consult.js';
import { openClusterInput } from '../../cluster/input.js';
import { openInputFor } from '../../cluster/optional.js';
import type { RolloutPlanOptions } from '../../definitions/rollout.js';
import { checkInput, type Input, scopeInputsOf, usableResources } from '../../input/index.js';
import { toJson } from '../../reporters/json-list.js';
import { describeLeastTime, describeStage } from '../../rollout/outline.js';
import { forEachSubject } from '../../rollout/subjects.js';
import {
  colours,
  formatTree,
  print,
  printError,
  printNote,
  sanitize,
  wrapNames,
} from '../../terminal/index.js';

export function run(args: string[], options: RolloutPlanOptions): Promise<ExitStatus> {
  const [first] = args;
  const isName =
    first !== undefined && !existsSync(first) && hasHealth(kindNamedBy(first)?.kind ?? '');
  if (!isName) return planFiles(args, options);
  return forEachSubject(args, options, async ({ client, subject, settings }) => {
    const state = await readRollout(client, subject, settings);
    return printPlan(state.resource, stagedRollout(state), options);
  });
}

async function planFiles(paths: string[], options: RolloutPlanOptions): Promise<ExitStatus> {
  const input = options.cluster
    ? await openAmongPlans(paths, options)
    : await openInputFor(paths, options, { asRepository: options.recursive, withinInput: true });
  const entries = usableResources(await checkInput(input));
  if (!Array.isArray(entries)) return entries;
  const scopeOf = scopeFinder(input.environments, scopeInputsOf(input));
  const staged = entries.filter(namesPlan);
  if (staged.length === 0) {
    printError(
      `No set or daemon of the input has the annotation ${rolloutKeys.plan}, so a change reaches every pool at once. Add it, or add the file of a set that has it.`,
    );
    return exitStatus.refused;
  }
  let status: ExitStatus = exitStatus.success;
  for (const entry of staged) {
    const rollout = entry.place && rolloutAmong(entry, scopeOf(entry.place.document));
    const isShown =
      rollout && (await printPlan(entry.resource, rollout, options)) === exitStatus.success;
    if (!isShown) status = exitStatus.refused;
  }
  return status;
}

function openAmongPlans(paths: string[], options: RolloutPlanOptions): Promise<Input> {
  return withCluster(options, async (client) =>
    withNamespaces(client, await openClusterInput(client, paths, options)),
  );
}

function namesPlan(entry: ScopeEntry): entry is ScopeEntry<WorkloadResource> {
  return isRenderable(entry.resource) && planNameOf(entry.resource) !== undefined;
}

/** Undefined, once it has said why, if the input lacks what it takes. */
function rolloutAmong(entry: ScopeEntry<WorkloadResource>, scope: Scope): Rollout | undefined {
  const { resource } = entry;
  const target = { ...entry.target, openyurt: 'embedded' } as const;
  const name = planNameOf(resource) ?? '';
  const plan = findPlan(scope, name);
  const rendering = render(resource, scope, target);
  if (plan === undefined) {
    printError(
      `${titleOf(resource)} names the RolloutPlan ${quote(name)}, which is not in the input. Add its file, or --cluster.`,
    );
  } else if (rendering.pools.length === 0) {
    printError(
      `${titleOf(resource)} has no pool. Supply NodePools with --nodepools, or add --cluster.`,
    );
  } else {
    for (const note of rendering.notes) printNote(`${titleOf(resource)}: ${note}`);
    return rolloutOf({ resource, rendering, scope, target, plan, workloads: [], now: 0 });
  }
  return undefined;
}

async function printPlan(
  resource: WorkloadResource,
  rollout: Rollout,
  { output }: RolloutPlanOptions,
): Promise<ExitStatus> {
  if (rollout.phase === 'no-plan') {
    printError(`${titleOf(resource)}: ${rollout.problem ?? ''}`);
    return exitStatus.refused;
  }
  const outline = outlineOf(rollout);
  const plan = planNameOf(resource) ?? '';
  if (output === 'json') {
    const { apiVersion, kind, metadata } = resource;
    const { namespace, name } = metadata;
    await print(toJson({ apiVersion, kind, namespace, name, plan, ...outline }));
    return exitStatus.success;
  }
  const branches = outline.stages.map((stage) => ({
    cells: [stage.name, describeStage(stage)],
    notes: wrapNames(stage.pools),
  }));
  const heading = `${colours.bold(sanitize(titleOf(resource)))}  plan ${sanitize(plan)}`;
  await print(`${[heading, ...formatTree(branches), describeLeastTime(outline)].join('\n')}\n`);
  return exitStatus.success;
}
