import { displayName, type Plan, planApply, type Step } from '@yurt-toolkit/cluster/apply';
import { isBackupText } from '@yurt-toolkit/cluster/install';
import { type Diagnostic, Refusal } from '@yurt-toolkit/core/model';
import { type ClusterInput, withNamespaces, withReview } from '../cluster/input.js';
import type { SubmitOptions } from '../definitions/cluster-options.js';
import { validateInput } from '../input/index.js';
import { printNote, printWarning } from '../terminal/index.js';
import { Remarks } from './remarks.js';

/** Input that may be sent to the cluster. */
export interface Submission {
  readonly steps: readonly Step[];
  readonly remarks: Remarks;
  /** Whether validation ran and found no error. */
  readonly isSound: boolean;
}

/**
 * Validates and plans all input. If anything forbids sending it, it throws, with a message that
 * starts with `consequence`, such as "Nothing was applied".
 */
export async function prepareSubmission(
  input: ClusterInput,
  options: SubmitOptions & { readonly dryRun?: string | undefined },
  consequence: string,
): Promise<Submission> {
  const { client, documents, objects, settings, stored } = input;
  const asMeant = options.validate === 'warn';
  const plan = await planApply(client, objects, {
    settings,
    live: stored,
    enforceNamespace: options.namespace !== undefined,
    asMeant,
    restore: options.restore === true || isOnlyBackups(input),
  });
  const remarks = new Remarks(input);
  const obstacles = plan.remarks.filter(({ severity }) => severity !== 'info').map(remarks.locate);
  const judged =
    options.validate === 'ignore'
      ? input
      : await withReview(await withNamespaces(input), options.dryRun !== 'client');
  const isSound = await check(judged, options.validate, obstacles, remarks);

  const unreadable = documents.find(({ readable }) => !readable)?.document;
  const silenced =
    unreadable && `${unreadable.file}:${unreadable.line} starts a document that is not valid YAML.`;
  remarks.report.stopOnFaults(consequence, silenced);
  if (plan.steps.length === 0) {
    throw new Refusal(`${consequence}: the input holds no object. Check the paths.`);
  }
  explainChanges(input, plan, asMeant);
  return { steps: plan.steps, remarks, isSound };
}

/** A backup that merely lies in a folder of manifests must not undo the changes made since. */
function isOnlyBackups({ documents }: ClusterInput): boolean {
  return documents.every(({ document }) => isBackupText(document.text));
}

/** Shows findings as the mode says, and the plan's obstacles, which hold in every mode. */
async function check(
  input: ClusterInput,
  mode: SubmitOptions['validate'],
  obstacles: readonly Diagnostic[],
  remarks: Remarks,
): Promise<boolean> {
  for (const failure of input.failures) remarks.report.fail(failure);
  const lineOf = ({ file, line }: Diagnostic): string => `${file}:${line}`;
  const ruleAt = (finding: Diagnostic): string => `${lineOf(finding)} ${finding.rule}`;
  const superseded = new Set(obstacles.map(ruleAt));
  const faultyLines = new Set<string>();
  let isSound = mode !== 'ignore';
  for (const file of validateInput(input, { omitInfo: true })) {
    isSound &&= !file.diagnostics.some(({ severity }) => severity === 'error');
    const isReadable = file.documents.every(({ readable }) => readable);
    const diagnostics = file.diagnostics
      .filter((finding) => !superseded.has(ruleAt(finding)))
      .flatMap((finding): Diagnostic[] => {
        if (mode === 'strict' || !isReadable) return [finding];
        return mode === 'warn' ? [{ ...finding, severity: 'warning' }] : [];
      });
    for (const finding of diagnostics) {
      if (finding.severity === 'error') faultyLines.add(lineOf(finding));
    }
    await remarks.addFile({ ...file, diagnostics });
  }
  await remarks.show(obstacles.filter((obstacle) => !faultyLines.has(lineOf(obstacle))));
  return isSound;
}

/** Says where what is sent is not what was written. */
function explainChanges(input: ClusterInput, { steps, remarks }: Plan, asMeant: boolean): void {
  const notes = remarks.filter(({ severity }) => severity === 'info');
  const conversions = new Map(notes.map(({ source, message }) => [source, message]));
  const reindented = new Set(
    input.documents.filter((analysis) => analysis.reindented).map(({ document }) => document),
  );
  for (const step of steps) {
    const { source } = step;
    const name = displayName(step.resource, step.name);
    if (reindented.has(source.place.document)) {
      printWarning(`${name} is taken with its indentation repaired.`);
    }
    if (asMeant && source.misshapen && source.resource) {
      printWarning(`${name} is taken with misspelt fields corrected, and unknown ones left out.`);
    }
    const conversion = conversions.get(source);
    if (conversion !== undefined) printNote(`${name}: ${conversion}`);
  }
}
