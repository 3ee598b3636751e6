// Loaded into a process that ends too soon for V8's optimiser to repay its work. It waits until the
// program has loaded, because V8 ignores bytecode that was saved under other flags.
/* global process, setTimeout */
setTimeout(() => process.getBuiltinModule('v8').setFlagsFromString('--no-opt'), 500).unref();
