// Embeds two controllers, hands the Lease from one to the other, and prints what it saw as JSON.
/* global AbortController, fetch */
import { setTimeout as sleep } from 'node:timers/promises';
import { startController } from 'yurt-toolkit/controller';

async function start(options) {
  const messages = [];
  const keep = (_fields, message) => messages.push(message);
  const logger = { debug() {}, info: keep, warn: keep, error: keep };
  const handle = await startController({ logger, metricsAddr: '127.0.0.1:0', ...options });
  await handle.ready;
  return { handle, messages };
}

async function report({ handle, messages }) {
  const metrics = await (await fetch(`http://${handle.addresses.metrics}/metrics`)).text();
  const leading = /^leader_election_master_status\S+ (\d)/m.exec(metrics)[1];
  return { ...handle.status(), leading, messages: [...messages] };
}

const shutdown = new AbortController();
const first = await start({});
const second = await start({ signal: shutdown.signal });
const together = [await report(first), await report(second)];

await Promise.all([first.handle.stop(), first.handle.stop()]);
while (second.handle.status().controllers.nodepool.state !== 'running') await sleep(50);
const successor = await report(second);

shutdown.abort();
await second.handle.stopped;
const stopped = [first.handle.status(), second.handle.status()];
const signalHandlers = process.listenerCount('SIGTERM') + process.listenerCount('SIGINT');
console.log(JSON.stringify({ together, successor, stopped, signalHandlers }));
