/**
 * Flags for Node 20's compiler, by the number of steps after which they pay. It spends much of a
 * check on large, inlined functions that are each hot only briefly, so it is told to inline less.
 * In a long run it is told to start sooner, and not to take a batch's values for long-lived ones.
 * Later versions have other flags.
 */
const flagsAfter = new Map([
  [
    100,
    '--max-inlined-bytecode-size=160 --max-inlined-bytecode-size-small=50 --max-inlined-bytecode-size-cumulative=300 --no-turbo-inline-array-builtins --no-turbo-loop-peeling',
  ],
  [1000, '--interrupt-budget=5000 --no-allocation-site-pretenuring'],
]);

let steps = 0;

/** Counts the opening of a file, or the parsing or judging of a document. */
export function countStep(): void {
  const flags = flagsAfter.get(++steps);
  if (flags === undefined || !process.versions.node.startsWith('20.')) return;
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
