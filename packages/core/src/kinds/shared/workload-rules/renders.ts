import type { Blueprint } from '../render/blueprint.js';
import type { Origin, Workload } from '../render/rendering.js';
import type { Context } from '../rule.js';
import { faultsOf } from './blame.js';
import { type Case, casesOf, isPlacedByPool } from './cases.js';
import { departuresOf } from './departures.js';
import { Effects } from './effects.js';
import { isFaulty } from './steps.js';
import { checkTaints } from './taints.js';
import { Tally } from './tally.js';
import { type Trial, trialFor } from './trial.js';

/** Builds each distinct workload as the target would, and judges it as Kubernetes would. */
export function checkRenders(
  blueprint: Blueprint,
  context: Context,
  source: Origin['source'] = 'resource',
  cases: readonly Case[] = casesOf(blueprint),
): void {
  const tally = new Tally(blueprint, cases, source);
  const effects = new Effects(blueprint, source);
  const built: { where: Case; workload: Workload }[] = [];
  let trial: Trial | undefined;
  for (const where of cases) {
    const { example, steps } = where;
    if (trial === undefined || isPlacedByPool(blueprint)) trial = trialFor(blueprint, example);
    const build = steps.some(isFaulty) ? undefined : trial.build(steps, example.name);
    for (const fault of build ? faultsOf(build, trial) : []) tally.add(fault, where);
    if (build === undefined || build.failure !== undefined) {
      // The patches would have had to supply what is missing, but could not hide anything else.
      for (const fault of faultsOf(trial.build([], example.name), trial)) {
        if (fault.finding.rule !== 'missing-field') tally.add(fault, where);
      }
      continue;
    }
    for (const fault of departuresOf(build, blueprint)) tally.add(fault, where);
    effects.note(build);
    built.push({ where, workload: build.workload });
  }
  tally.findings().forEach(context.report);
  effects.findings().forEach(context.report);
  if (source === 'resource') checkTaints(blueprint, built, context);
}
