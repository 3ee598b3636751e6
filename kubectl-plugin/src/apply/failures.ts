import { type ClusterError, hasProblem, isGeneral } from '@yurt-toolkit/cluster';
import { fullName, type StepResult } from '@yurt-toolkit/cluster/apply';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { printError, printNote } from '../terminal/index.js';
import { exitStatusFor } from '../cluster/connect.js';

const headings = {
  refused: 'Not applied, as it failed',
  unconfirmed: 'Perhaps applied, as no answer came',
  skipped: 'Not applied, as it was not tried',
} as const;

export function isApplied({ outcome }: StepResult): boolean {
  return !(outcome in headings);
}

/** Says, once each, the failures that have not been shown at a source line. */
export function explainFailures(results: readonly StepResult[], isSound: boolean): ExitStatus {
  const errors = results.flatMap(({ error }) => error ?? []);
  const isUnshown = ({ error, remarks }: StepResult): boolean =>
    error !== undefined &&
    (isGeneral(error) || !remarks.some(({ severity }) => severity === 'error'));
  for (const message of new Set(results.filter(isUnshown).map(({ error }) => error?.message))) {
    printError(message ?? '');
  }
  const isWebhookDown = (error?: ClusterError): boolean =>
    hasProblem(error, 'admission-webhook', 'conversion-webhook');
  if (isSound && results.some(({ step, error }) => step.source.ours && isWebhookDown(error))) {
    printNote('The manifest itself passed validation: the fault is in the webhook.');
  }
  if (errors.some((error) => exitStatusFor(error) === exitStatus.failed)) return exitStatus.failed;
  return results.every(isApplied) && errors.length === 0 ? exitStatus.success : exitStatus.refused;
}

/** After a failure midway: names every object that is not known to be applied. */
export function printAccount(results: readonly StepResult[]): void {
  const applied = results.filter(isApplied).length;
  const where = applied > 0 ? ', as listed on stdout' : '';
  printError(
    `Applied ${applied} of ${results.length} objects${where}. It is safe to run this again.`,
  );
  for (const [outcome, heading] of Object.entries(headings)) {
    const steps = results.filter((result) => result.outcome === outcome).map(({ step }) => step);
    if (steps.length > 0)
      printNote([`${heading}:`, ...steps.map((step) => `  ${fullName(step)}`)].join('\n'));
  }
}
