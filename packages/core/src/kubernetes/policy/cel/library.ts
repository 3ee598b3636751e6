import { load } from './load.cjs';

let loaded: ReturnType<typeof load> | undefined;

/** The CEL library. A run that meets no policy never loads it. */
export function cel(): ReturnType<typeof load> {
  return (loaded ??= load());
}
