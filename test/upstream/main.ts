// Compares the toolkit with one release of OpenYurt's manager. See docs/accuracy.md.
import { parseArgs } from 'node:util';
import { formatPath, isList, isObject, type Path } from '@yurt-toolkit/core/model';
import { type Case, idOf, releaseOfTag } from './case.js';
import { casesAt, ownCases } from './cases.js';
import { buildFromEnvironment } from './chart.js';
import { compare, type Comparison } from './compare.js';
import { type Aspect, detailsOf, type Facts, factsOf } from './facts.js';
import { Journal } from './journal.js';
import { Lab } from './lab.js';
import { mutantsFor } from './mutants.js';
import type { Observation } from './observe.js';
import { predict } from './predict.js';
import { readRecording, writeRecording } from './recording.js';
import { observeAll } from './schedule.js';
import { showTrait, traitCases, wrongTraits } from './traits/index.js';

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string' },
    mutants: { type: 'string' },
    only: { type: 'string', default: '' },
    offline: { type: 'boolean', default: false },
    retry: { type: 'boolean', default: false },
    again: { type: 'string', default: '^$' },
  },
});
const build = buildFromEnvironment();
const tag = build.version;
const release = releaseOfTag(tag);
const [only, again] = [new RegExp(options.only), new RegExp(options.again)];

const seen = {
  cases: new Journal<Observation>(`.cache/upstream/${tag}.cases.jsonl`),
  traits: new Journal<boolean>(`.cache/upstream/${tag}.traits.jsonl`),
};

const asksForMutants = (options.seed ?? options.mutants) !== undefined;
const isRecorded = !asksForMutants && paths.length === 0;
const own = isRecorded ? ownCases(release) : [];
const mutants = asksForMutants
  ? mutantsFor(release, Number(options.seed ?? 1), Number(options.mutants ?? 1000))
  : [];
const cases = [...own, ...mutants, ...paths.flatMap((path) => casesAt(release, path))].filter(
  ({ name }) => only.test(name),
);

const failures: string[] = [];
if (!options.offline) await observeWhatIsNew();
const faults = report();
if (isRecorded) record();
process.exitCode = faults > 0 ? 1 : 0;

async function observeWhatIsNew(): Promise<void> {
  const newCases = cases.filter(
    (each) =>
      !seen.cases.has(idOf(each)) || again.test(each.name) || (options.retry && differs(each)),
  );
  const retried = options.retry ? wrongTraits(tag, shownTraits()) : [];
  const newTraits = Object.keys(traitCases).filter(
    (name) =>
      isRecorded &&
      only.test(`trait ${name}`) &&
      (!seen.traits.has(name) || again.test(`trait ${name}`) || retried.includes(name)),
  );
  if (newCases.length + newTraits.length === 0) return;
  console.error(`Trying ${newCases.length} cases and ${newTraits.length} traits on ${tag}.`);
  const lab = await Lab.open(build);
  let done = 0;
  try {
    for (const name of newTraits) {
      await showTrait(lab, name).then(
        (isShown) => seen.traits.set(name, isShown),
        (error: unknown) => failures.push(`trait ${name}: ${String(error).slice(0, 500)}`),
      );
    }
    await observeAll(lab, newCases, (given, observation) => {
      seen.cases.set(idOf(given), observation);
      if (++done % 300 === 0) console.error(`${done} cases tried.`);
    });
  } finally {
    await lab.cluster.stop();
  }
}

function differs(given: Case): boolean {
  const observation = seen.cases.get(idOf(given));
  if (!observation) return false;
  return compare(predict(given, tag), factsOf(observation)).differences.length > 0;
}

function report(): number {
  const tally = new Map<string, number>();
  const add = (key: string) => tally.set(key, (tally.get(key) ?? 0) + 1);
  for (const given of cases) {
    const observation = seen.cases.get(idOf(given));
    const comparison = observation && compare(predict(given, tag), factsOf(observation));
    if (!comparison || comparison.isUnjudged) {
      add(comparison ? 'not judged' : 'without an outcome');
      continue;
    }
    add('compared');
    [observation.verdict, ...comparison.differences].forEach(add);
    if (comparison.isIgnored) add('ignored as we say');
    add(comparison.differences.length > 0 ? 'differ' : 'agree');
    if (comparison.differences.length === 0) continue;
    explain(given, observation, comparison);
  }
  const wrong = wrongTraits(tag, shownTraits());
  for (const name of wrong) console.log(`trait ${name}: the manager says ${seen.traits.get(name)}`);
  for (const failure of failures) console.log(failure);
  console.log(
    `${tag}:`,
    [...tally]
      .sort()
      .map(([key, count]) => `${count} ${key}`)
      .join(', '),
  );
  return (tally.get('differ') ?? 0) + wrong.length + failures.length;
}

function explain(given: Case, observation: Observation, { differences }: Comparison): void {
  console.log(`${differences.join(', ')}: ${given.name}`);
  const { findings, details } = predict(given, tag);
  for (const { severity, rule, path } of findings.filter((each) => each.severity !== 'info')) {
    console.log(`    ours: ${severity} ${rule} at ${formatPath(path)}`);
  }
  if (observation.reason) console.log(`    ${observation.verdict}: ${observation.reason}`);
  const theirs = detailsOf(observation);
  for (const aspect of differences.filter((each): each is Aspect => each in theirs)) {
    for (const line of unequalValues(details()[aspect], theirs[aspect], [aspect]).slice(0, 4)) {
      console.log(`    ${line}`);
    }
  }
}

function unequalValues(ours: unknown, theirs: unknown, path: Path): string[] {
  if (JSON.stringify(ours) === JSON.stringify(theirs)) return [];
  if ([ours, theirs].every((each) => isObject(each) || isList(each))) {
    const [left, right] = [ours, theirs] as Record<string, unknown>[];
    return Object.keys({ ...left, ...right }).flatMap((key) =>
      unequalValues(left![key], right![key], [...path, key]),
    );
  }
  const show = (value: unknown): string => (JSON.stringify(value) ?? 'nothing').slice(0, 160);
  return [`${path.join('.')}: ours ${show(ours)}, theirs ${show(theirs)}`];
}

function shownTraits(): Map<string, boolean> {
  return new Map(
    Object.keys(traitCases).flatMap((name) => {
      const isShown = seen.traits.get(name);
      return isShown === undefined ? [] : [[name, isShown]];
    }),
  );
}

/** Only for this project's own inputs. What was not tried here keeps its recorded outcome. */
function record(): void {
  const old = readRecording(tag);
  const recording = {
    traits: new Map([...old.traits, ...shownTraits()].filter(([name]) => name in traitCases)),
    cases: new Map<string, Facts>(),
  };
  for (const given of own) {
    const id = idOf(given);
    const observation = seen.cases.get(id);
    const facts = seen.cases.has(id) ? observation && factsOf(observation) : old.cases.get(id);
    if (facts) recording.cases.set(id, facts);
  }
  writeRecording(tag, recording);
}
