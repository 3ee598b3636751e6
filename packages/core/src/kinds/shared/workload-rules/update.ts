import { hasTrait, kubernetesShape, type Shape } from '@yurt-toolkit/schemas';
import { goValue, validateWorkloadUpdate } from '../../../kubernetes/index.js';
import { deepEqual, type Finding, isObject, migrateCommand, quote } from '../../../model/index.js';
import { shufflesPools } from '../../app-set/upstream-conversion.js';
import { topologyPath } from '../render/keys.js';
import { buildFor, type RenderPlan, renderPlanAsRun } from '../render/render-plan.js';
import { runsAsBeta, topologyPoolsOf, type WorkloadResource } from '../render/resource.js';
import { type Context, nameOf } from '../rule.js';
import { atOrigin } from './blame.js';
import { FaultCollector } from './fault-collector.js';
import { groupKeys, groupPools, madeUpGroup, type PoolGroup } from './pool-groups.js';
import { hasNoPool } from './unreached.js';

const rule = 'forbidden-workload-update';
const changeable = new Set(['template', 'replicas', 'strategy', 'updateStrategy']);

export function checkUpdate(plan: RenderPlan, previous: WorkloadResource, context: Context): void {
  const { resource, template, target } = plan;
  const old = renderPlanAsRun(previous, context.scope, target);
  if (old === undefined) return;
  if (shufflesPools(resource, target)) {
    const message = `${nameOf(target)} puts the pools of a v1alpha1 set in a random order at each update, even one that changes nothing. Another order restarts them all. Write the set as v1beta1: ${migrateCommand(target.openyurt)} does that.`;
    context.report({ rule: 'lost-in-conversion', path: topologyPath, message });
  }
  const isBeta = runsAsBeta(resource, target);
  const isGuarded = !isBeta && hasTrait(target, 'upstreamWorkloadWebhooks');
  if (isGuarded) frozenPoolFields(plan, old).forEach(context.report);
  if (template.kind !== old.template.kind) {
    if (!isBeta) return;
    const message = `This YurtAppSet runs ${old.template.kind}s, and cannot be changed to ${template.kind}s. Create a set with another name, and then delete this one.`;
    context.report({ rule, path: template.path, message });
    return;
  }
  const frozen = isGuarded ? frozenTemplateFields(plan, old) : [];
  frozen.forEach(context.report);
  if (frozen.length > 0 || hasNoPool(old, context.scope)) return;
  immutableFields(plan, old).forEach(context.report);
}

function frozenTemplateFields(
  { resource, template, target }: RenderPlan,
  old: RenderPlan,
): Finding[] {
  const shape = kubernetesShape(`${template.kind}Spec`);
  const [now, before] = [template, old.template].map(({ spec }) => goValue(spec, shape));
  if (!isObject(now) || !isObject(before)) return [];
  return [...shape.fields.keys()]
    .filter((field) => !changeable.has(field) && !deepEqual(now[field], before[field]))
    .map((field) => ({
      rule,
      path: field === 'selector' ? ['spec', field] : [...template.path, 'spec', field],
      message: `The webhook of ${nameOf(target)} does not let ${quote(field)} change, only the pod template and the strategy. Undo the change, or replace the ${resource.kind}.`,
    }));
}

function frozenPoolFields({ resource, target }: RenderPlan, old: RenderPlan): Finding[] {
  const oldPools = new Map(topologyPoolsOf(old.resource).map((pool) => [pool.name, pool]));
  const term = kubernetesShape('NodeSelectorTerm');
  const tolerations: Shape = { type: 'array', items: kubernetesShape('Toleration') };
  const fields = [
    ['nodeSelectorTerm', term, {}],
    ['tolerations', tolerations, []],
  ] as const;
  return topologyPoolsOf(resource).flatMap((pool, index) => {
    const before = oldPools.get(pool.name) ?? pool;
    return fields
      .filter(
        ([field, shape, empty]) =>
          !deepEqual(goValue(pool[field] ?? empty, shape), goValue(before[field] ?? empty, shape)),
      )
      .map(([field]) => ({
        rule,
        path: [...topologyPath, index, field],
        message: `The webhook of ${nameOf(target)} does not let the ${field} of a pool change. Undo the change, or give the pool ${quote(pool.name)} a new name, which replaces its workload.`,
      }));
  });
}

/** What the API server would refuse to change in the workloads that are already running. */
function immutableFields(plan: RenderPlan, old: RenderPlan): Finding[] {
  const groups = survivingGroups(plan, old);
  const faults = new FaultCollector(plan, groups, 'resource');
  for (const group of groups) {
    const now = buildFor(plan, group.example);
    const before = buildFor(old, group.example);
    if (now.failure !== undefined || before.failure !== undefined) continue;
    const options = { kubernetes: plan.target.kubernetes };
    validateWorkloadUpdate(now.workload, before.workload, options, (finding) =>
      faults.add(atOrigin(finding, now), group),
    );
  }
  return faults.findings();
}

/** The pools that have a workload before and after, grouped where both are alike. */
function survivingGroups(plan: RenderPlan, old: RenderPlan): PoolGroup[] {
  const isUnknown = plan.pools.length === 0 && old.pools.length === 0;
  if (isUnknown) return [madeUpGroup(plan, 'pool')];
  const oldNames = new Set(old.pools.map(({ name }) => name));
  const [keyOf, oldKeyOf] = [groupKeys(plan), groupKeys(old)];
  const staying = plan.pools.filter(({ name }) => oldNames.has(name));
  return groupPools(
    plan,
    staying,
    (pool, steps) => `${keyOf(pool, steps)} ${oldKeyOf(pool, old.stepsFor(pool))}`,
  );
}
