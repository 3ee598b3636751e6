import { definitionsOf } from '@yurt-toolkit/schemas';
import { quote, textAt } from '../../model/index.js';
import { objectsAnywhere } from '../shared/lookup.js';
import { replicasPath } from '../shared/render/keys.js';
import {
  hasGeneratedSuffix,
  suffixLength,
  workloadName,
  workloadPrefix,
} from '../shared/render/names.js';
import { type RenderPlan, wholePlanOf } from '../shared/render/render-plan.js';
import { type Context, relatedTo } from '../shared/rule.js';
import { distinctRenders } from '../shared/workload-rules/distinct.js';
import { madeUpGroup } from '../shared/workload-rules/pool-groups.js';
import { knownSetsNamed, nameOfSet, type SetEntry } from './sets.js';

const reference = ['spec', 'scaleTargetRef'];
const namePath = [...reference, 'name'];

export function checkScaleTarget(autoscaler: unknown, namespace: string, context: Context): void {
  const { scope, report } = context;
  const [apiVersion = '', kind = '', name = ''] = ['apiVersion', 'kind', 'name'].map((key) =>
    textAt(autoscaler, [...reference, key]),
  );
  if (apiVersion.includes('openyurt.io/') && definitionsOf(kind).length > 0) {
    const message = `A ${kind} cannot be scaled, so this autoscaler never finds its target. Give each pool's Deployment or StatefulSet an autoscaler of its own.`;
    report({ rule: 'autoscaler-without-target', path: [...reference, 'kind'], message });
    return;
  }
  if (kind !== 'Deployment' && kind !== 'StatefulSet') return;
  // The workloads of a set are never in the input.
  const isPlain = objectsAnywhere(scope, kind, namespace).some(
    (entry) => entry.name === name && entry.place !== undefined,
  );
  if (isPlain) return;
  const words = name.split('-');
  for (let length = words.length; length > 0; length--) {
    for (const set of knownSetsNamed(words.slice(0, length).join('-'), namespace, scope)) {
      const plan = wholePlanOf(set.resource, scope, set.target);
      if (plan && checkAgainstSet({ kind, name }, set, plan, context)) return;
    }
  }
}

/** Returns whether the target is evidently meant to be one of the set's workloads. */
function checkAgainstSet(
  { kind, name }: { readonly kind: string; readonly name: string },
  set: SetEntry,
  plan: RenderPlan,
  context: Context,
): boolean {
  const owner = set.resource.metadata.name ?? '';
  const pool = poolOfWorkload(name, plan);
  if (pool !== undefined && kind === plan.template.kind) {
    checkReplicas(pool, set, plan, context);
    return true;
  }
  const rest = name.slice(owner.length + 1);
  const meant = pool ?? plan.pools.find((one) => one.name === rest)?.name;
  if (meant === undefined && rest !== '') return false;
  if (context.scope.object(kind, name, set.resource.metadata.namespace)) return true;

  const example = meant ?? plan.pools[0]?.name ?? 'POOL';
  const naming =
    plan.target.openyurt === 'embedded' && example !== 'POOL'
      ? `That of the pool ${quote(example)} is called ${quote(workloadName(plan.resource, example))}.`
      : `Each is called like ${quote(`${owner}-${example}-`)} with five more characters, as "kubectl get" shows.`;
  context.report({
    rule: 'autoscaler-without-target',
    path: namePath,
    message: `The ${nameOfSet(set)} makes a ${plan.template.kind} for each pool, but no ${kind} ${quote(name)}. ${naming} Aim at one of those.`,
    related: relatedTo(set, 'The set.'),
  });
  return true;
}

function poolOfWorkload(name: string, { resource, pools }: RenderPlan): string | undefined {
  if (!hasGeneratedSuffix(name)) return undefined;
  const owner = resource.metadata.name ?? '';
  const prefix = name.slice(0, -suffixLength);
  // Without its NodePools, a set that selects by label may run in any.
  const names =
    pools.length > 0 ? pools.map((pool) => pool.name) : [prefix.slice(owner.length + 1, -1)];
  return names.find((pool) => pool !== '' && workloadPrefix(owner, pool) === prefix);
}

function checkReplicas(name: string, set: SetEntry, plan: RenderPlan, { report }: Context): void {
  const pool = plan.pools.find((one) => one.name === name);
  const group = pool
    ? { example: pool, pools: [pool], steps: plan.stepsFor(pool) }
    : madeUpGroup(plan, name);
  const [render] = distinctRenders(plan, [group]);
  const replicas = render?.build.workload.spec?.replicas;
  if (render === undefined || replicas === undefined) return;
  const { source, path } = render.build.originOf(replicasPath);
  const setter = source === 'overrider' ? plan.overrider : set;
  report({
    rule: 'autoscaler-against-set',
    path: namePath,
    message: `The ${nameOfSet(set)} sets the replicas of this workload to ${replicas}, so its controller undoes what the autoscaler does. Remove "replicas" for the pool ${quote(name)}.`,
    related: source === 'controller' ? [] : relatedTo(setter, 'They are set here.', path),
  });
}
