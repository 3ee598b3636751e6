import type { ClusterClient } from '@yurt-toolkit/cluster';
import { displayName, predictSteps, runSteps, type StepResult } from '@yurt-toolkit/cluster/apply';
import { count, UserError } from '@yurt-toolkit/core/model';
import { explainFailures, isApplied, printAccount } from '../cluster/account.js';
import { runOnCluster } from '../cluster/connect.js';
import { dryRunSuffixes } from '../cluster/dry-run.js';
import { bearsOnPools, forecast, isEdit, tryOut } from '../cluster/forecast.js';
import { areRemovalsAccepted } from '../cluster/held.js';
import { type ClusterInput, openClusterInput } from '../cluster/input.js';
import { Removals } from '../cluster/removal.js';
import { prepareSubmission, type Submission } from '../cluster/submission.js';
import { waitForRollouts } from '../cluster/wait.js';
import type { ApplyOptions } from '../definitions/apply.js';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { sanitize, print, printNote } from '../terminal/index.js';

export function run(paths: string[], options: ApplyOptions): Promise<ExitStatus> {
  const { dryRun = 'none', wait, allowRemoval = false } = options;
  if (wait && dryRun !== 'none') {
    throw new UserError('A dry run starts nothing to wait for. Leave out --wait or --dry-run.');
  }
  return runOnCluster(options, async (client) => {
    const input = await openClusterInput(client, paths, options, { withAffected: true });
    const submission = await prepareSubmission(client, input, options, 'Nothing was applied');
    if (typeof submission === 'number') return submission;

    const previews = await preview(client, submission, input, options);
    // Pools from --nodepools are not what the controller will see.
    const expected = await forecast(client, input, previews, input.live.supplied);
    const removals = new Removals(expected, input, previews);
    if (!removals.announce(allowRemoval)) return exitStatus.refused;

    const results = await send(client, submission, options);
    const status = explainFailures(results, submission.isSound);
    const unjudged = results.filter((result) => isApplied(result) && !result.object).length;
    if (dryRun === 'server' && unjudged > 0) {
      printNote(
        `The server could not judge ${count(unjudged, 'object')} whose namespace or CRD is yet to be applied.`,
      );
    }
    if (status !== exitStatus.success && dryRun === 'none') printAccount(results);
    if (status !== exitStatus.success || dryRun !== 'none') return status;
    if (!(await removals.confirm(client, allowRemoval))) return exitStatus.refused;
    const isAccepted =
      allowRemoval || (await areRemovalsAccepted(client, expected, input.settings));
    if (!isAccepted) return exitStatus.refused;
    if (!wait) return status;
    return waitForRollouts(client, results, expected, input.settings, options.timeout);
  });
}

/** What the objects that bear on pools would become. Only an edit needs the server's merge. */
async function preview(
  client: ClusterClient,
  { steps }: Submission,
  { settings }: ClusterInput,
  options: ApplyOptions,
): Promise<StepResult[]> {
  const relevant = steps.filter(bearsOnPools);
  const edits = new Set(
    options.dryRun === 'client' ? [] : relevant.filter((step) => isEdit(step, settings)),
  );
  const others = predictSteps(relevant.filter((step) => !edits.has(step)));
  return [...others, ...(await tryOut(client, [...edits], options))];
}

async function send(
  client: ClusterClient,
  { steps, remarks }: Submission,
  { dryRun = 'none', forceConflicts, validate }: ApplyOptions,
): Promise<StepResult[]> {
  // The first interrupt lets the requests under way finish, so that the account is exact.
  const interruption = new AbortController();
  const interrupt = (): void => {
    interruption.abort();
    printNote('Waiting for the requests under way. Interrupt again to stop at once.');
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const settings = {
    dryRun: dryRun === 'server',
    forceConflicts,
    dropUnknownFields: validate !== 'strict',
    stop: interruption.signal,
  };
  const results: StepResult[] = [];
  const outcomes = dryRun === 'client' ? predictSteps(steps) : runSteps(client, steps, settings);
  for await (const result of outcomes) {
    results.push(result);
    if (!isApplied(result)) continue;
    await print(
      `${sanitize(displayName(result.step))} ${result.outcome}${dryRunSuffixes[dryRun]}\n`,
    );
  }
  process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  await remarks.showFor(results);
  return results;
}
