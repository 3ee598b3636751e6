// `npm run fuzz -- [--minutes N] [--seed S] [TARGET...]`. docs/contributing.md says what each target holds.
import { parseArgs } from 'node:util';
import { SharedCluster } from './cluster.js';
import { type Tally, trySeed } from './fuzzer.js';
import { targets } from './targets/index.js';

const mostFailures = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: 'string', default: '1' }, seed: { type: 'string' } },
});
const minutes = Number(values.minutes);
const firstSeed = Number(values.seed ?? Math.floor(Math.random() * 1e9));
const known = Object.keys(targets);
if (!(minutes >= 0) || !Number.isInteger(firstSeed) || positionals.some((name) => !targets[name])) {
  console.error(`Usage: npm run fuzz -- [--minutes N] [--seed S] [${known.join('|')}]...`);
  process.exit(2);
}

// The servers are stopped as this process exits, which a signal alone would not let it do.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const cluster = new SharedCluster();
try {
  for (const name of known) {
    if (positionals.length === 0 || positionals.includes(name)) await fuzz(name);
  }
} finally {
  await cluster.stop();
}

async function fuzz(name: string): Promise<void> {
  const fuzzer = await targets[name]!(cluster.get);
  const tally: Tally = {};
  const [start, cpuBefore] = [Date.now(), process.cpuUsage()];
  let [seed, failures] = [firstSeed - 1, 0];
  do {
    const failure = await trySeed(fuzzer, ++seed, tally);
    if (failure === undefined) continue;
    failures++;
    process.exitCode = 1;
    console.log(`${failure}\nReplay: npm run fuzz -- --minutes 0 --seed ${seed} ${name}\n`);
  } while (Date.now() < start + minutes * 60_000 && failures < mostFailures);
  const { user, system } = process.cpuUsage(cpuBefore);
  const cases = Object.values(tally).reduce((sum, amount) => sum + amount, 0);
  const time = `${((Date.now() - start) / 60_000).toFixed(1)} minutes`;
  const cpu = `${Math.round((user + system) / 1e6)} s of CPU in this process`;
  console.log(`${name}: ${cases} cases, ${failures} failed, seeds ${firstSeed} to ${seed}`);
  console.log(`  ${time}, ${cpu}`);
  for (const [sort, amount] of Object.entries(tally)) console.log(`  ${amount} ${sort}`);
  await fuzzer.stop?.();
}
