/**
 * Node 20 spends much of a long check on optimizing large, inlined functions that are each hot only
 * briefly. Compiling smaller ones sooner takes less CPU. Later versions have other flags.
 */
const flags =
  '--max-inlined-bytecode-size-cumulative=60 --no-turbo-inline-array-builtins --no-turbo-loop-peeling --interrupt-budget=15000';

/** Costs a few milliseconds, which only a long run wins back. */
export function tuneCompiler(): void {
  if (!process.versions.node.startsWith('20.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
