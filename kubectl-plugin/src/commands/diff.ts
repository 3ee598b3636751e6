import { contentOf, fullName, runSteps, type StepResult } from '@yurt-toolkit/cluster/apply';
import { liveEntry } from '@yurt-toolkit/cluster/facts';
import { diffResources, type ResourceDiff } from '@yurt-toolkit/core/diff';
import { createScope, isFramework, type Scope } from '@yurt-toolkit/core/kinds';
import { explainFailures } from '../cluster/account.js';
import { withCluster } from '../cluster/connect.js';
import { type ClusterInput, openClusterInput } from '../cluster/input.js';
import { prepareSubmission } from '../cluster/submission.js';
import type { DiffOptions } from '../definitions/diff.js';
import type { ObjectChange } from '../diff/comparison.js';
import { compareOffline } from '../diff/offline.js';
import { formatPoolSummary, formatWorkloadDiffs } from '../diff/pools.js';
import { diffStatus, printComparison } from '../diff/report.js';
import { maskSecrets } from '../diff/secrets.js';
import { formatHunks, hunksBetween } from '../diff/unified.js';
import { type ExitStatus, exitStatus } from '../frame/exit-status.js';
import { edgexSupplies, suppliedEntries } from '../input/index.js';
import { coloursFor, print, printError, showProgress, stdout } from '../terminal/index.js';

export async function run(paths: string[], options: DiffOptions): Promise<ExitStatus> {
  const { from, output } = options;
  if (from) return printComparison(await compareOffline(from, paths, options), output);
  return withCluster(options, async (client) => {
    const input = await openClusterInput(client, paths, options, { withAffected: true });
    const submission = await prepareSubmission(client, input, options, 'Nothing was compared');
    if (typeof submission === 'number') return diffStatus.failed;
    input.stored.requireAll();

    const { steps, remarks, isSound } = submission;
    const { forceConflicts, validate } = options;
    const settings = { dryRun: true, forceConflicts, dropUnknownFields: validate !== 'strict' };
    const results: StepResult[] = [];
    for await (const result of runSteps(client, steps, settings)) {
      results.push(result);
      showProgress(() => `Compared ${results.length} of ${steps.length} objects`);
    }
    await remarks.showFor(results);
    if (explainFailures(results, isSound) !== exitStatus.success) {
      printError('Nothing was compared, since applying this input would fail.');
      return diffStatus.failed;
    }
    const [resources, objects] = [poolDiffs(input, results), changedObjects(results)];
    if (output === 'text') return printDiff(objects, resources);
    return printComparison({ resources, objects, illegalUpdates: [], caveats: [] }, output);
  });
}

/** Where a dry run cannot reach an object, the manifest stands for what would be stored. */
function outcomeOf({ object, step }: StepResult): object {
  return object ?? step.payload;
}

function poolDiffs(input: ClusterInput, results: readonly StepResult[]): ResourceDiff[] {
  const relevant = results.filter(({ step }) => step.source.ours || isFramework(step.payload));
  const scopeWith = (objects: readonly unknown[]): Scope => {
    const entries = objects.flatMap((object) => liveEntry(object, input.settings) ?? []);
    const edgex = edgexSupplies(input, objects.filter(isFramework));
    return createScope([...suppliedEntries(input), ...entries], { ...input.live, edgex });
  };
  return diffResources(
    scopeWith(relevant.map(({ step }) => step.live)),
    scopeWith(relevant.map(outcomeOf)),
  );
}

function changedObjects(results: readonly StepResult[]): ObjectChange[] {
  return results
    .filter(({ outcome }) => outcome !== 'unchanged')
    .map((result) => ({
      name: fullName(result.step),
      before: result.step.live && contentOf(result.step.live),
      after: contentOf(outcomeOf(result)),
    }));
}

async function printDiff(
  changed: readonly ObjectChange[],
  pools: readonly ResourceDiff[],
): Promise<ExitStatus> {
  const colours = coloursFor(stdout);
  if (changed.length === 0) return diffStatus.same;
  for (const { name, before, after } of changed) {
    const hunks = hunksBetween(...maskSecrets([before, after]));
    await print(formatHunks(`live ${name}`, `merged ${name}`, hunks, colours));
  }
  for (const diff of pools) await print(formatWorkloadDiffs(diff, colours));
  if (pools.length > 0) await print(`\n${formatPoolSummary(pools, colours)}`);
  return diffStatus.different;
}
