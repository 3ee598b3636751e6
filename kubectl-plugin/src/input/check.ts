import {
  type FileReport,
  type Source,
  validateSources,
  type ValidateSourcesOptions,
} from '@yurt-toolkit/core/validate';
import { Report } from '../reporters/index.js';
import { Progress } from '../terminal/index.js';
import { edgexSupplies, type Input, suppliedEntries } from './open.js';

/** Validates the input one file at a time, with progress on a terminal. */
export function* validateInput(
  input: Pick<Input, 'live' | 'pools' | 'catalogue'> & { readonly sources: readonly Source[] },
  options: Pick<ValidateSourcesOptions, 'fix' | 'omitInfo'>,
): Generator<FileReport> {
  const progress = new Progress();
  const surroundings = {
    ...input.live,
    supplied: suppliedEntries(input),
    edgex: edgexSupplies(input),
  };
  let done = 0;
  for (const file of validateSources(input.sources, { ...surroundings, ...options })) {
    yield file;
    progress.show(`Checked ${++done} of ${input.sources.length} files`);
  }
  progress.clear();
}

export interface CheckedInput {
  readonly files: readonly FileReport[];
  /** Its `status` says whether the command may go on. */
  readonly report: Report;
}

/** For a command whose result is something else: validates all input, with findings on stderr. */
export async function checkInput(input: Input): Promise<CheckedInput> {
  const report = new Report({ format: 'text', stream: process.stderr });
  const files: FileReport[] = [];
  for (const failure of input.failures) report.fail(failure);
  for (const file of validateInput(input, { omitInfo: true })) {
    await report.add(file);
    files.push(file);
  }
  return { files, report };
}
