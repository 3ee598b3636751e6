import { hasTrait } from '@yurt-toolkit/schemas';
import { validateWorkload } from '../../kubernetes/index.js';
import type { Report } from '../../model/index.js';
import type { Blueprint } from '../../render/blueprint.js';
import { Build } from '../../render/build.js';
import type { Origin, Workload } from '../../render/rendering.js';
import { faultsOf, type Trial } from './blame.js';
import { type Case, casesOf, stampFor } from './cases.js';
import { departuresOf } from './departures.js';
import { Effects } from './effects.js';
import type { Context } from './findings.js';
import { isFaulty } from './steps.js';
import { checkTaints } from './taints.js';
import { Tally } from './tally.js';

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
  for (const where of cases) {
    const trial = trialOf(blueprint, where);
    const build = where.steps.some(isFaulty)
      ? undefined
      : new Build(trial.start, trial.steps, trial.options);
    for (const fault of build ? faultsOf(build, trial) : []) tally.add(fault, where);
    if (build === undefined || build.failure !== undefined) {
      // The patches would have had to supply what is missing, but could not hide anything else.
      const bare = { ...trial, steps: [] };
      for (const fault of faultsOf(new Build(bare.start, [], bare.options), bare)) {
        if (fault.finding.rule !== 'missing-field') tally.add(fault, where);
      }
      continue;
    }
    for (const fault of departuresOf(build, blueprint)) tally.add(fault, where);
    effects.note(build, where.steps);
    built.push({ where, workload: build.workload });
  }
  tally.findings().forEach(context.report);
  effects.findings().forEach(context.report);
  if (source === 'resource') checkTaints(blueprint, built, context);
}

export function trialOf(blueprint: Blueprint, { example, steps }: Omit<Case, 'pools'>): Trial {
  const { shape, target } = blueprint;
  const decodesOverOld = hasTrait(target, 'decodesPatchesOverOld');
  return {
    start: blueprint.start(stampFor(example)),
    steps,
    options: { shape, target, poolName: example.name, decodesOverOld },
    validate: (workload: Workload, report: Report) =>
      validateWorkload(workload, { kubernetes: target.kubernetes }, report),
  };
}
