// Loaded into a controller's process before it starts, so that a test can put its clock forward.
// The test sends a number of milliseconds, and gets an answer when they have passed.
/* global performance */
import { subscribe } from 'node:diagnostics_channel';
import { clearTimeout, setTimeout } from 'node:timers';
import promises from 'node:timers/promises';
import '../harness/quick-handshakes.cjs';

/** Small steps, with the server's answers between them, keep Leases and deadlines from expiring. */
const stepMilliseconds = 250;

const sleep = promises.setTimeout;
let skipped = 0;

for (const clock of [Date, performance]) {
  const realNow = clock.now.bind(clock);
  clock.now = () => realNow() + skipped;
}

/** By the handle that the program holds. Each step replaces the real timer behind it. */
const timers = new Map();

globalThis.setTimeout = (callback, milliseconds = 0, ...args) => {
  const fire = () => {
    timers.delete(handle);
    callback(...args);
  };
  const handle = setTimeout(fire, milliseconds);
  timers.set(handle, { fire, due: performance.now() + milliseconds, real: handle });
  return handle;
};

globalThis.clearTimeout = (handle) => {
  clearTimeout(timers.get(handle)?.real ?? handle);
  timers.delete(handle);
};

promises.setTimeout = (milliseconds, value, { signal } = {}) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const end = () => {
      globalThis.clearTimeout(handle);
      signal?.removeEventListener('abort', end);
      if (signal?.aborted) reject(signal.reason);
      else resolve(value);
    };
    const handle = globalThis.setTimeout(end, milliseconds);
    signal?.addEventListener('abort', end);
  });

const unanswered = new Set();

subscribe('http.client.request.start', ({ request }) => {
  const answered = () => unanswered.delete(request);
  unanswered.add(request);
  request.once('close', answered);
  if (/[?&]watch=/.test(request.path)) request.once('response', answered);
});

async function untilAnswered() {
  do await sleep(2);
  while (unanswered.size > 0);
}

function step() {
  skipped += stepMilliseconds;
  for (const [handle, timer] of timers) {
    clearTimeout(timer.real);
    timer.real = setTimeout(timer.fire, Math.max(0, timer.due - performance.now()));
    if (!handle.hasRef()) timer.real.unref();
  }
}

process.on('message', async (milliseconds) => {
  await untilAnswered();
  for (let left = milliseconds; left > 0; left -= stepMilliseconds) {
    step();
    await untilAnswered();
  }
  process.send('passed');
});
// The program must still end by itself.
process.channel.unref();
