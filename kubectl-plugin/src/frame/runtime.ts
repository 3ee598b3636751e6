import { joinWords, quote, UserError } from '@yurt-toolkit/core/model';
import { parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import { type Runtime, runtimes } from '@yurt-toolkit/schemas';

/** Reads the value of a flag such as `--to`, for which `auto` would name nothing. */
export function parseRuntime(flag: string, text: string): Runtime {
  try {
    const runtime = parseOpenYurtVersion(text);
    if (runtime !== 'auto') return runtime;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  throw new UserError(`${flag} takes ${joinWords(runtimes, 'or')}, not ${quote(text)}.`);
}
