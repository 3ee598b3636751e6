import type { FileReport } from '@yurt-toolkit/core/engine';
import type { SourceDocument } from '@yurt-toolkit/core/model';
import { type CheckOptions, reportsOn, scopeFinder } from '@yurt-toolkit/workspace';
import { countDocument } from '../cli/compiler.js';
import { clearProgress, showProgress } from '../terminal/index.js';
import { edgexSupplies, type Input } from './open.js';

export function scopeInputsOf(input: Input): CheckOptions {
  return {
    ...input.live,
    pools: input.pools,
    policies: input.policies,
    edgex: edgexSupplies(input),
  };
}

/** Gives each file the scope of its environment. */
export function scopesOf(input: Input): ReturnType<typeof scopeFinder> {
  return scopeFinder(input.environments, scopeInputsOf(input));
}

/** Validates the input file by file, with progress on a terminal. */
export function* validateInput(
  input: Input,
  options: Pick<CheckOptions, 'omitInfo'>,
): Generator<FileReport> {
  let done = 0;
  const onDocument = ({ file, line }: SourceDocument): void => {
    countDocument();
    showProgress(() => `Checking file ${done + 1} of ${input.sources.length}: ${file}:${line}`);
  };
  for (const file of reportsOn(input, { ...scopeInputsOf(input), ...options, onDocument })) {
    yield file;
    done++;
  }
  clearProgress();
}
