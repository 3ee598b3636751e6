import { fullName, type StepResult } from '@yurt-toolkit/cluster/apply';
import { readResources, shapingKinds } from '@yurt-toolkit/cluster/facts';
import { contentOf } from '@yurt-toolkit/core/live';
import { Refusal, titleOf, UserError } from '@yurt-toolkit/core/model';
import type { ObjectChange } from '@yurt-toolkit/workspace/comparison';
import { explainFailures } from '../apply/failures.js';
import { bearsOnPools, forecast, mergedObject, serverDryRun } from '../apply/forecast.js';
import { prepareSubmission } from '../apply/submission.js';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { withCluster } from '../cluster/connect.js';
import { type ClusterInput, openClusterInput } from '../cluster/input.js';
import type { DiffOptions } from '../definitions/diff.js';
import { describeHidden } from '../diff/comparison.js';
import { compareOffline } from '../diff/offline.js';
import { printComparison, printLiveDiff } from '../diff/report.js';
import { suppliedEntries } from '../input/index.js';

export async function run(paths: string[], options: DiffOptions): Promise<ExitStatus> {
  const { from, output } = options;
  if (from) return printComparison(await compareOffline(from, paths, options), output);
  return withCluster(options, async (client) => {
    const input = await openClusterInput(client, paths, options, { withAffected: true });
    const submission = await prepareSubmission(input, options, 'Nothing was compared').catch(
      asFailure,
    );

    const { steps, remarks, isSound } = submission;
    const hidden = steps.filter((step) => input.stored.isForbidden(step));
    if (hidden.length === steps.length) throw new UserError(describeHidden(hidden.map(fullName)));
    const readable = steps.filter((step) => !input.stored.isForbidden(step));
    const results = await serverDryRun(client, readable, options);
    await remarks.showFor(results);
    if (explainFailures(results, isSound) !== exitStatus.success) {
      throw new UserError('Nothing was compared, since applying this input would fail.');
    }
    const readers = await readResources(
      client,
      shapingKinds,
      homesOfSettings(results),
      input.settings,
    );
    const others = [...readers, ...suppliedEntries(input)];
    const { diffs, nodePools } = await forecast(input, results, others);
    const comparison = {
      resources: diffs,
      objects: changedObjects(results),
      illegalUpdates: [],
      caveats: [],
      hidden: hidden.map(fullName),
      hasUnknownPools: hidden.some(bearsOnPools),
      leftBehind: poolsLeftOut(input, nodePools),
    };
    return output === 'text' ? printLiveDiff(comparison) : printComparison(comparison, output);
  });
}

/** For `diff`, the status 1 says that something differs. */
function asFailure(error: unknown): never {
  throw error instanceof Refusal ? new UserError(error.message) : error;
}

/** Input that has most of the cluster's NodePools is probably meant to have them all. */
function poolsLeftOut({ live }: ClusterInput, given: ReadonlySet<string>): string[] {
  const stored = live.supplied.filter(({ resource }) => resource.kind === 'NodePool');
  const left = stored.filter(({ resource }) => !given.has(resource.metadata.name ?? ''));
  return left.length * 2 <= stored.length ? left.map(({ resource }) => titleOf(resource)) : [];
}

/** The namespaces in which a ConfigMap or a Secret is edited. Any set there may read it. */
function homesOfSettings(results: readonly StepResult[]): string[] {
  const edits = results.filter(
    ({ step, outcome }) =>
      outcome === 'configured' && ['ConfigMap', 'Secret'].includes(step.resource.kind),
  );
  return [...new Set(edits.flatMap(({ step }) => step.namespace ?? []))];
}

function changedObjects(results: readonly StepResult[]): ObjectChange[] {
  return results
    .filter(({ outcome }) => outcome !== 'unchanged')
    .map((result) => ({
      name: fullName(result.step),
      before: result.step.live && contentOf(result.step.live),
      after: contentOf(mergedObject(result)),
    }));
}
