// V8 spends much of a check on optimizing large, inlined functions that are each hot only briefly.

const inlineLess = [
  '--max-inlined-bytecode-size=160',
  '--max-inlined-bytecode-size-small=50',
  '--max-inlined-bytecode-size-cumulative=300',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
].join(' ');

/** By Node's major version. Others are left alone, since V8 complains of a flag that it has lost. */
const optimizeSooner = new Map([
  [20, '--interrupt-budget=5000'],
  [22, '--invocation-count-for-turbofan=400'],
  [24, '--invocation-count-for-turbofan=400'],
]).get(parseInt(process.versions.node));

/** Otherwise it would take the values of a batch of files for long-lived ones. */
const expectShortLives = '--no-allocation-site-pretenuring';

let steps = 0;

/** Counts the opening of a file or the work on a document, and sets each flag once it would pay. */
export function countStep(): void {
  if (optimizeSooner === undefined) return;
  if (++steps === 100) setFlags(inlineLess);
  else if (steps === 1000) setFlags(`${optimizeSooner} ${expectShortLives}`);
}

/** The controller works in bursts, and the same code builds both what it keeps and what it sends. */
export function tuneForController(): void {
  if (optimizeSooner !== undefined) setFlags(`${inlineLess} ${expectShortLives}`);
}

function setFlags(flags: string): void {
  process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
