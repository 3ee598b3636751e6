// `npm run faults -- [--seed S] [--count N]`. docs/accuracy.md says what must hold.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { projectRoot } from '../harness/plugin.js';
import { Dice } from '../oracle/namespaces/dice.js';
import { poolEdits, resourceEdits, rolloutEdits } from './edits.js';
import { handEdits } from './hand-edits.js';
import { Lab } from './lab.js';
import { outages } from './outages.js';
import { describeWrites } from './report.js';
import { isAtRest, settle } from './settle.js';

const families = {
  'edits of resources': resourceEdits,
  'edits of pools': poolEdits,
  'edits of rollouts': rolloutEdits,
  'hand edits': handEdits,
  outages,
};
const lottery = Object.values(families)
  .flat()
  .flatMap((fault) => Array.from({ length: fault.weight }, () => fault));

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: String(Math.floor(Math.random() * 1e9)) },
    count: { type: 'string', default: '1000' },
    lease: { type: 'string', default: '3' },
    patience: { type: 'string', default: '180' },
  },
});
if (!Object.values(values).every((value) => /^\d+$/.test(value))) {
  console.error(
    'Usage: npm run faults -- [--seed S] [--count N] [--lease SECONDS] [--patience SECONDS]',
  );
  process.exit(2);
}
const [seed, count] = [Number(values.seed), Number(values.count)];

// The servers are stopped as this process exits, which a signal alone would not let it do.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const start = Date.now();
const minutes = () => `${((Date.now() - start) / 60_000).toFixed(1)} minutes`;
const tally = new Map<string, number>();
const totals = { faults: 0, overlapping: 0, points: 0, fullPoints: 0 };
/** The faults since the last settle point at which every rollout had ended. */
const recentFaults: string[] = [];

console.log(`Seed ${seed}, ${count} faults.`);
const lab = await Lab.start(Number(values.lease));
const dice = new Dice(seed);
await check(true);
while (totals.faults < count) {
  const roundEnd = Math.min(count, totals.faults + dice.between(1, 19));
  const [roundDice, isFull] = [new Dice(dice.between(0, 1e9)), dice.chance(35)];
  while (totals.faults < roundEnd) await strike(roundDice);
  await check(isFull || totals.faults === count);
}
summarize();
await lab.cluster.stop();
process.exit(0);

async function strike(roundDice: Dice): Promise<void> {
  const fault = roundDice.pick(lottery);
  const pause = roundDice.pick([0, 0, 20, 50, 100, 300]);
  // With dice of its own, a fault that goes otherwise in a replay does not shift the next ones.
  const ownDice = new Dice(roundDice.between(0, 1e9));
  await lab.catchUp();
  const isOverlapping = !lab.state.resources.every((resource) => isAtRest(lab, resource));
  const target = await fault.strike(lab, ownDice);
  if (target === undefined) return;
  totals.faults++;
  if (isOverlapping) totals.overlapping++;
  tally.set(fault.name, (tally.get(fault.name) ?? 0) + 1);
  recentFaults.push(`${totals.faults}. ${fault.name}: ${target}`);
  if (totals.faults % 50 === 0) console.log(`${totals.faults} faults after ${minutes()}`);
  await sleep(pause);
}

async function check(isFull: boolean): Promise<void> {
  const wrong = await settle(lab, { isFull, patienceSeconds: Number(values.patience) });
  if (wrong.length > 0) fail(wrong);
  totals.points++;
  recentFaults.push('A good settle point, at which plans may hold pools back.');
  if (!isFull) return;
  totals.fullPoints++;
  recentFaults.length = lab.recentWrites.length = 0;
}

function fail(wrong: readonly string[]): never {
  const folder = join(projectRoot, '.cache', 'faults');
  const trace = join(folder, `${seed}.log`);
  mkdirSync(folder, { recursive: true });
  const lines = [
    ...describeWrites(lab.recentWrites),
    ...lab.controllers.lastWords(200),
    ...lab.cluster.logOf('controller-manager').split('\n').slice(-200),
  ];
  writeFileSync(trace, lines.join('\n'));
  const list = (items: readonly string[]) => items.map((item) => `\n  ${item}`).join('');
  console.log(`Seed ${seed} FAILED after ${totals.faults} faults.${list(wrong)}`);
  console.log(`The faults since the whole fleet was at rest:${list(recentFaults)}`);
  console.log(`Every write since then, and the controllers' logs: ${trace}`);
  console.log(`Try it again: npm run faults -- --seed ${seed} --count ${count}`);
  process.exit(1);
}

function summarize(): void {
  const { restarts, deletions, pods } = lab.audit.counts;
  console.log(`Seed ${seed} passed: ${totals.faults} faults in ${minutes()}.`);
  console.log(`  ${totals.overlapping} struck a fleet that was not at rest.`);
  console.log(`  ${totals.points} settle points, ${totals.fullPoints} with every rollout ended.`);
  console.log(`  The controllers restarted ${restarts} workloads and deleted ${deletions}.`);
  console.log(`  ${pods} ready pods were deleted. None of these was needless.`);
  for (const [family, faults] of Object.entries(families)) {
    const amounts = faults.map(({ name }) => tally.get(name) ?? 0);
    console.log(`${amounts.reduce((sum, amount) => sum + amount)} ${family}`);
    faults.forEach(({ name }, index) => console.log(`  ${amounts[index]} ${name}`));
  }
}
