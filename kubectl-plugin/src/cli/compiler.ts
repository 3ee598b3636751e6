/**
 * Node 20 spends much of a long check on optimizing large, inlined functions that are each hot only
 * briefly. Compiling smaller ones sooner takes less CPU. Later versions have other flags.
 */
const flags = [
  '--max-inlined-bytecode-size=100',
  '--max-inlined-bytecode-size-cumulative=300',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--interrupt-budget=5000',
];

/** Setting them costs a few milliseconds, which only a long run wins back. */
const stepsOfLongRun = 100;
let steps = 0;

/** Counts a file or a document, and tunes the compiler once there have been many. */
export function countStep(): void {
  if (++steps !== stepsOfLongRun || !process.versions.node.startsWith('20.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(flags.join(' '));
}
