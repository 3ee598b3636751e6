import {
  hasTrait,
  kubernetesShape,
  type OverriderEntry,
  type YurtAppOverriderV1alpha1,
} from '@yurt-toolkit/schemas';
import { type Path, quote } from '../../model/index.js';
import { namedPoolChecker } from '../app-set/rules-tweaks.js';
import { writtenForm } from '../app-set/stored-form.js';
import { isError } from '../catalogue.js';
import { type RenderPlan, renderPlanAsRun, withOverrider } from '../shared/render/render-plan.js';
import type { Step } from '../shared/render/steps.js';
import { type Context, nameOf, type RuleContext } from '../shared/rule.js';
import { Findings } from '../shared/workload-rules/findings.js';
import { checkPlaceholders } from '../shared/workload-rules/placeholders.js';
import {
  isPlacedByPool,
  madeUpGroup,
  type PoolGroup,
  poolGroupsOf,
} from '../shared/workload-rules/pool-groups.js';
import { runRenderRules } from '../shared/workload-rules/render-rules.js';
import { checkRenders } from '../shared/workload-rules/renders.js';
import { checkSteps, isFaulty } from '../shared/workload-rules/steps.js';
import { readOverrides } from './render.js';
import { bindSubject } from './rules-subject.js';

export function checkOverrider(
  overrider: YurtAppOverriderV1alpha1,
  { target, scope, settings, spelling, previous, report }: RuleContext<YurtAppOverriderV1alpha1>,
): void {
  const findings = new Findings();
  const context = { target, scope, settings, spelling, report: findings.report };
  for (const field of ['kind', 'name'] as const) {
    if (previous === undefined || previous.subject[field] === overrider.subject[field]) continue;
    const message = `The ${field} of an overrider's subject cannot change. Create another overrider for the new subject.`;
    context.report({ rule: 'forbidden-workload-update', path: ['subject', field], message });
  }
  checkPlaceholders(overrider, context);
  overrider.entries.forEach((entry, index) => checkEntry(entry, ['entries', index], context));
  checkReplicas(overrider, context);

  const subject = bindSubject(overrider, context);
  const plan =
    subject && renderPlanAsRun(writtenForm(subject.resource).resource, scope, subject.target);
  if (plan === undefined) checkSteps(stepsWithoutSubject(overrider, context), context);
  else {
    const place = subject?.place;
    checkOnSubject(overrider, { ...withOverrider(plan, overrider), place }, context);
  }
  const isIdle = overrider.entries.map((entry) => reachesNoPool(entry, plan));
  for (const finding of findings.all()) {
    const [, index, part] = finding.path;
    const isHarmless = part !== 'pools' && isIdle[Number(index)] && isError(finding);
    report(isHarmless ? { ...finding, severity: 'warning' } : finding);
  }
}

/** No webhook tries an entry, so its faults stop nothing until a pool gets it. */
function reachesNoPool({ pools }: OverriderEntry, plan: RenderPlan | undefined): boolean {
  // A daemon may select pools that the input does not have.
  const listed = plan && isPlacedByPool(plan) ? plan.pools : undefined;
  const isReached = (pool: string): boolean =>
    pool === '*' || (listed?.some(({ name }) => name === pool) ?? !pool.startsWith('-'));
  return !pools.some(isReached);
}

function checkEntry(
  { pools, items = [], patches = [] }: OverriderEntry,
  path: Path,
  context: Context,
): void {
  const { report } = context;
  const rule = 'tweak-without-effect';
  if (pools.length === 0) {
    const message = 'This entry names no pool, so it is never applied. List pools, or "*" for all.';
    report({ rule, path: [...path, 'pools'], message });
  } else if (items.length + patches.length === 0) {
    const message = 'This entry changes nothing. Add "items" or "patches", or remove it.';
    report({ rule, path, message });
  }
  pools.forEach((name, index) => checkPoolPattern(name, pools, [...path, 'pools', index], context));
  items.forEach(({ replicas, image }, index) => {
    const item = [...path, 'items', index];
    if (replicas !== undefined && image !== undefined) {
      const message =
        'An item that has "replicas" changes nothing else. Give "image" an item of its own, with a dash before it.';
      report({ rule, path: [...item, 'image'], message });
    } else if (replicas === undefined && image === undefined) {
      const message = 'This item changes nothing. Add "replicas" or "image", or remove it.';
      report({ rule, path: item, message });
    }
  });
}

/** Only the last is sure to reach a workload. The renders make an error of any other that does. */
function checkReplicas({ entries }: YurtAppOverriderV1alpha1, { report }: Context): void {
  const settings = entries.flatMap(({ items = [], patches = [] }, index) => [
    ...items.flatMap(({ replicas }, place) =>
      replicas === undefined ? [] : { replicas, path: ['entries', index, 'items', place] },
    ),
    ...patches.filter(({ path }) => path === '/spec/replicas').map(() => undefined),
  ]);
  for (const setting of settings) {
    if (setting === undefined || setting.replicas >= 0) continue;
    report({
      rule: 'out-of-range',
      severity: setting === settings.at(-1) ? 'error' : 'warning',
      path: [...setting.path, 'replicas'],
      message: `"replicas" cannot be ${setting.replicas}. Use 0 or more.`,
    });
  }
}

function checkPoolPattern(
  name: string,
  pools: readonly string[],
  path: Path,
  { target, report }: Context,
): void {
  if (name === '') {
    const message = 'A pool\'s name cannot be empty. Name a pool, or write "*" for all.';
    report({ rule: 'invalid-name', path, message });
  }
  if (!name.startsWith('-')) return;
  const inclusion = ['*', name.slice(1)].find((pool) => pools.includes(pool));
  if (inclusion === undefined) {
    const message = `${quote(name)} takes a pool out of "*", which this entry does not have. Add "*", or remove this.`;
    report({ rule: 'tweak-without-effect', path, message });
  } else if (hasTrait(target, 'overridesInWebhook')) {
    const message = `${nameOf(target)} does not honour ${quote(name)}: ${quote(inclusion)} applies the entry to that pool all the same, though "render" leaves it out. List the other pools by name.`;
    report({ rule: 'pool-exclusion-ignored', path, message });
  }
}

/** With no subject to say which workload is patched, the kind that the patches fit best is taken. */
function stepsWithoutSubject(overrider: YurtAppOverriderV1alpha1, { target }: Context): Step[] {
  const stepsFor = (kind: 'Deployment' | 'StatefulSet'): Step[] =>
    readOverrides(overrider, { shape: kubernetesShape(kind), target }).flatMap(
      ({ steps }) => steps,
    );
  const [stateless, stateful] = [stepsFor('Deployment'), stepsFor('StatefulSet')];
  return stateful.filter(isFaulty).length < stateless.filter(isFaulty).length
    ? stateful
    : stateless;
}

function checkOnSubject(
  overrider: YurtAppOverriderV1alpha1,
  plan: RenderPlan,
  context: Context,
): void {
  checkSteps(
    plan.steps.filter(({ source }) => source === 'overrider'),
    context,
  );
  const checkNamed = namedPoolChecker(plan, context);
  const known = new Set(plan.pools.map(({ name }) => name));
  const madeUp = new Map<string, PoolGroup>();
  for (const [index, { pools }] of overrider.entries.entries()) {
    for (const [place, name] of pools.entries()) {
      if (name === '' || name === '*' || name.startsWith('-')) continue;
      checkNamed(name, ['entries', index, 'pools', place]);
      if (!known.has(name)) madeUp.set(name, madeUpGroup(plan, name));
    }
  }
  checkRenders(plan, context, 'overrider', [...poolGroupsOf(plan), ...madeUp.values()]);
  runRenderRules(plan, context, 'overrider');
}
