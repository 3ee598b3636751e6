// V8 spends much of a check on optimizing large, inlined functions that are each hot only briefly.

/** Not `--max-inlined-bytecode-size` itself: V8 aborts if that changes while it compiles. */
const inlineLess = [
  '--max-inlined-bytecode-size-small=50',
  '--max-inlined-bytecode-size-cumulative=300',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
].join(' ');

/** By Node's major version. Others are left alone, since V8 complains of a flag that it has lost. */
const optimizeSooner = new Map([
  [20, '--interrupt-budget=10000'],
  [22, '--invocation-count-for-turbofan=400'],
  [24, '--invocation-count-for-turbofan=400'],
]).get(parseInt(process.versions.node));

/** Otherwise it now and then takes a batch's values for long-lived ones, which doubles the memory. */
const expectShortLives = '--no-allocation-site-pretenuring';

let steps = 0;
let isEager = false;

/** Setting flags costs a few milliseconds, which only a long run wins back. */
export function countFile(): void {
  if (++steps === 100) setFlags(inlineLess);
}

/** Eagerness waits for the documents, since the code that opens files is done with by then. */
export function countDocument(): void {
  countFile();
  if (steps < 1000 || isEager) return;
  isEager = true;
  setFlags(`${optimizeSooner ?? ''} ${expectShortLives}`);
}

/** The controller works in bursts, and the same code builds both what it keeps and what it sends. */
export function tuneForController(): void {
  setFlags(`${inlineLess} ${expectShortLives}`);
}

function setFlags(flags: string): void {
  if (optimizeSooner !== undefined) process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
