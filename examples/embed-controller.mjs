// Runs the workload controllers inside a program of your own, against the current context,
// until Ctrl-C: node examples/embed-controller.mjs
import { startController } from 'yurt-toolkit/controller';

// A pino logger fits as it is. Any other needs these four methods.
const print = (fields, message) => console.log(`[${fields.controller ?? 'yurt'}] ${message}`);
const logger = { debug() {}, info: print, warn: print, error: print };

// Signals, like the exit, are left to the program.
const shutdown = new globalThis.AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => shutdown.abort());

try {
  const controller = await startController({
    controllers: ['yurtappset', 'yurtappdaemon'],
    logger,
    signal: shutdown.signal,
  });
  await controller.ready;
  console.log(`Ready, ${controller.status().leader ? 'and leading' : 'on standby'}.`);
  await controller.stopped;
  console.log('Stopped.');
} catch (error) {
  if (!shutdown.signal.aborted) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
