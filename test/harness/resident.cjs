// Runs a bundled program again and again in one process: first by loading it, and then by calling
// the `main` that it exports. Starting Node and warming up the code take most of a short run.
/* global __dirname, Buffer, process */
const { Readable } = require('node:stream');
require('./quick-handshakes.cjs');

const [, , program, endOfRun] = process.argv;
const emitters = [process, process.stdout, process.stderr];
let loaded;

function listeners() {
  return emitters.flatMap((emitter) =>
    emitter
      .eventNames()
      .flatMap((event) =>
        emitter.rawListeners(event).map((listener) => [emitter, event, listener]),
      ),
  );
}

process.on('message', ({ args, cwd, env, input }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env);
  process.argv = [process.execPath, program, ...args];
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });

  // The run ends when its process would: once nothing keeps the event loop alive.
  const lasting = new Set(listeners().map(([, , listener]) => listener));
  process.channel.unref();
  process.once('beforeExit', () => {
    for (const [emitter, event, listener] of listeners()) {
      if (!lasting.has(listener)) emitter.off(event, listener);
    }
    process.chdir(__dirname);
    process.channel.ref();
    process.stdout.write(`${endOfRun}${process.exitCode ?? 0}\n`);
    process.stderr.write(endOfRun);
    process.exitCode = undefined;
  });
  if (loaded) loaded.main();
  else loaded = require(program);
});
