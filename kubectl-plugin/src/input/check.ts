import { dirname } from 'node:path';
import {
  type FileReport,
  validateSources,
  type ValidateSourcesOptions,
} from '@yurt-toolkit/core/engine';
import { quote, type SourceDocument } from '@yurt-toolkit/core/model';
import { isKustomization } from '@yurt-toolkit/workspace';
import { Report } from '../reporters/index.js';
import { clearProgress, printNote, showProgress, stderr } from '../terminal/index.js';
import { surroundingsOf } from './environments.js';
import type { Input } from './open.js';

/** Validates the input one file at a time, with progress on a terminal. */
export function* validateInput(
  input: Input,
  options: Pick<ValidateSourcesOptions, 'fix' | 'omitInfo'>,
): Generator<FileReport> {
  let done = 0;
  const onDocument = ({ file, line }: SourceDocument): void => {
    showProgress(() => `Checking file ${done + 1} of ${input.sources.length}: ${file}:${line}`);
  };
  for (const environment of input.environments.filter(({ outcome }) => !outcome)) {
    const surroundings = { onDocument, ...surroundingsOf(input, environment), ...options };
    for (const file of validateSources(environment.sources, surroundings)) {
      yield file;
      done++;
    }
  }
  clearProgress();
  if (input.overlays) yield* input.overlays.reports(input, options.omitInfo);
}

export interface CheckedInput {
  readonly files: readonly FileReport[];
  /** Its `status` says whether the command may go on. */
  readonly report: Report;
}

/** For a command whose result is something else: validates all input, with findings on stderr. */
export async function checkInput(input: Input): Promise<CheckedInput> {
  const report = new Report({ format: 'text', stream: stderr });
  const files: FileReport[] = [];
  for (const failure of input.failures) report.fail(failure);
  for (const file of validateInput(input, { omitInfo: true })) {
    await report.add(file);
    files.push(file);
  }
  const kustomization = input.sources.find(({ file }) => isKustomization(file));
  if (kustomization && report.summary.errors > 0) {
    const folder = quote(dirname(kustomization.file));
    printNote(`Patches were taken as whole manifests. To build ${folder}, give it to -k.`);
  }
  return { files, report };
}
