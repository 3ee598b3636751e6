import { matchesSelector } from '../../kubernetes/index.js';
import { type Path, quote } from '../../model/index.js';
import { writtenForm } from '../app-set/stored-form.js';
import { checkPoolExists } from '../shared/checks.js';
import { knowsOf } from '../shared/lookup.js';
import { choosePools } from '../shared/render/pools.js';
import { topologyPoolsOf } from '../shared/render/resource.js';
import { type Context, type Rule, whereIn } from '../shared/rule.js';
import type { Scope } from '../shared/scope.js';
import { checkPoolName } from '../shared/workload-rules/pool-choice.js';
import { type RolloutPlan, stageOf, type Strategy, strategyOf, takesTheRest } from './strategy.js';

export const checkRolloutPlan: Rule<RolloutPlan> = (plan, context) => {
  const { strategy, faults } = strategyOf(plan);
  for (const fault of faults) context.report({ rule: 'invalid-rollout-plan', ...fault });
  if (faults.length > 0) return;
  const reasonFor = emptinessIn(strategy, context);
  for (const [index, { name, pools = [] }] of plan.spec.stages.entries()) {
    const path = ['spec', 'stages', index];
    pools.forEach((pool, place) => checkPool(pool, [...path, 'pools', place], context));
    const reason = reasonFor(index);
    if (reason === undefined) continue;
    const message = `The stage ${quote(name)} gets no pool, so it passes at once. ${reason}`;
    context.report({ rule: 'stage-selects-nothing', path: [...path, 'name'], message });
  }
};

function checkPool(name: string, path: Path, context: Context): void {
  const { scope } = context;
  if (scope.find('NodePool', name) || isTopologyPool(name, scope)) return;
  if (!checkPoolName(name, path, context)) return;
  checkPoolExists(name, path, context, { consequence: 'the stage goes on without it' });
}

/** The pools of a v1alpha1 set are names of its own, which need not be NodePools. */
function isTopologyPool(name: string, scope: Scope): boolean {
  return [...scope.workloadResources(), ...scope.all('YurtAppSet')].some(({ resource }) =>
    topologyPoolsOf(writtenForm(resource).resource).some((pool) => pool.name === name),
  );
}

/** Says why a stage is empty. One that takes the rest may well be: it is there for later pools. */
function emptinessIn(
  strategy: Strategy,
  { scope, target }: Context,
): (index: number) => string | undefined {
  const nodePools = choosePools([], {}, scope, target);

  const labelsOf = new Map(nodePools.map(({ name, labels }) => [name, labels]));
  const named = strategy.stages.flatMap(({ pools = [] }) => [...pools]);
  const unknown = named.filter((name) => !labelsOf.has(name));
  const taken = new Set([
    ...nodePools.map((pool) => stageOf(strategy, pool)),
    // With no labels to go by, only a name or "the rest" is sure to select it.
    ...unknown.map((name) => strategy.stages.findIndex((stage) => stage.pools?.has(name))),
  ]);
  const last = strategy.stages.findIndex(takesTheRest);
  const tooLate =
    'A pool belongs to the first stage that selects it, and earlier ones take all of these. Move it up, or remove it.';
  return (index) => {
    const { pools, selector } = strategy.stages[index] ?? {};
    if (index > last) {
      return `The stage ${quote(strategy.stages[last]?.name ?? '')} names no pools, and so takes all that remain. Move this one before it.`;
    }
    if (index === last || taken.has(index)) return undefined;
    if (selector === undefined) return pools?.size ? tooLate : 'List its pools, or remove it.';
    if (!knowsOf('NodePool', scope)) return undefined;
    return nodePools.some(({ labels }) => matchesSelector(selector, labels))
      ? tooLate
      : `Its selector matches no NodePool ${whereIn(scope)}. Correct it, or add the labels to a NodePool's metadata.labels.`;
  };
}
