import { dirname } from 'node:path';
import type { DocumentAnalysis, FileReport } from '@yurt-toolkit/core/engine';
import { quote, type SourceDocument } from '@yurt-toolkit/core/model';
import {
  type CheckOptions,
  describeFailure,
  isKustomization,
  reportsOn,
} from '@yurt-toolkit/workspace';
import { tuneCompiler } from '../cli/compiler.js';
import { Report } from '../reporters/index.js';
import { clearProgress, printNote, showProgress, stderr } from '../terminal/index.js';
import { edgexSupplies, type Input } from './open.js';

const documentsOfLongRun = 100;

export function scopeInputsOf(input: Input): CheckOptions {
  return {
    ...input.live,
    pools: input.pools,
    policies: input.policies,
    edgex: edgexSupplies(input),
  };
}

/** Validates the input one file at a time, with progress on a terminal. */
export function* validateInput(
  input: Input,
  options: Pick<CheckOptions, 'omitInfo'>,
): Generator<FileReport> {
  let done = 0;
  let documents = 0;
  const onDocument = ({ file, line }: SourceDocument): void => {
    if (++documents === documentsOfLongRun) tuneCompiler();
    showProgress(() => `Checking file ${done + 1} of ${input.sources.length}: ${file}:${line}`);
  };
  for (const file of reportsOn(input, { ...scopeInputsOf(input), ...options, onDocument })) {
    yield file;
    done++;
  }
  clearProgress();
}

export interface CheckedInput {
  /** Those of the plain files, and what kustomize has built. */
  readonly documents: readonly DocumentAnalysis[];
  /** Its `status` says whether the command may go on. */
  readonly report: Report;
}

/** For a command whose result is something else: validates all input, with findings on stderr. */
export async function checkInput(input: Input): Promise<CheckedInput> {
  const report = new Report({ format: 'text', stream: stderr });
  const plain = new Set<unknown>(input.selection.plain);
  const documents: (readonly DocumentAnalysis[])[] = [];
  for (const failure of input.failures) report.fail(failure);
  for (const file of validateInput(input, { omitInfo: true })) {
    await report.add(file);
    if (plain.has(file.source)) documents.push(file.documents);
  }
  await report.flush();
  for (const outcome of input.environments.flatMap((one) => one.outcome ?? [])) {
    if (outcome.build) documents.push(outcome.build.documents);
    const isUnbuilt = outcome.obstacle ?? (report.summary.errors === 0 && outcome.failure);
    if (isUnbuilt && !input.selection.asked?.has(outcome.overlay))
      report.fail(describeFailure(outcome));
  }
  const kustomization = input.sources.find(({ file }) => isKustomization(file));
  if (kustomization && report.summary.errors > 0) {
    const folder = quote(dirname(kustomization.file));
    printNote(`Patches were taken as whole manifests. To build ${folder}, give it to -k.`);
  }
  return { documents: documents.flat(), report };
}
