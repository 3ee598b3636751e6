import { isObject, listAt, nodeLabel, valueAt } from '../../model/index.js';
import { digestOf } from '../shared/conversion/digest.js';
import { editMap, type Fields, withFields, without } from '../shared/conversion/fields.js';

const legacyFormat = 1;
const templateKinds = ['deploymentTemplate', 'statefulSetTemplate'];

/** A v1beta1 spec that runs the NodePools among the pools, and keeps the rest in `legacy`. */
export function betaSpecOf({ selector, workloadTemplate, topology, ...rest }: Fields): Fields {
  const templates = templateSpecs(workloadTemplate);
  const movesSelector =
    templates.length > 0 && templates.every((spec) => spec.selector === undefined);
  const pools = listAt(topology, ['pools']);
  const names = [...new Set(pools.flatMap(nodePoolsOf))];
  const tweaks = pools.flatMap(replicaTweak);
  const workload = withFields(
    {},
    {
      workloadTemplate: editTemplates(workloadTemplate ?? {}, (spec) =>
        selector === undefined ? spec : { ...spec, selector },
      ),
      workloadTweaks: tweaks.length > 0 ? tweaks : undefined,
    },
  );
  const spec = withFields(rest, { pools: names.length > 0 ? names : undefined, workload });
  const legacy = withFields(
    { format: legacyFormat, digest: placementDigest(spec) },
    { selector: movesSelector ? undefined : selector, pools: valueAt(topology, ['pools']) },
  );
  return { ...spec, legacy };
}

export function alphaSpecOf(beta: Fields): Fields {
  const rest = without(beta, ['pools', 'nodepoolSelector', 'workload', 'legacy']);
  return withFields(rest, hasCurrentLegacy(beta) ? legacyFields(beta) : nearestAlphaFields(beta));
}

/** Whether `legacy` still describes the spec: nobody has edited what was derived from it. */
export function hasCurrentLegacy(beta: unknown): boolean {
  return (
    valueAt(beta, ['legacy', 'format']) === legacyFormat &&
    valueAt(beta, ['legacy', 'digest']) === placementDigest(beta)
  );
}

/** An empty list counts as none, since clients written in Go drop it. */
function placementDigest(beta: unknown): string {
  return digestOf([
    listAt(beta, ['pools']),
    valueAt(beta, ['nodepoolSelector']) ?? null,
    listAt(beta, ['workload', 'workloadTweaks']),
    templateField(beta, 'selector') ?? null,
  ]);
}

function legacyFields(beta: Fields): Fields {
  const template = valueAt(beta, ['workload', 'workloadTemplate']);
  const selector = valueAt(beta, ['legacy', 'selector']);
  const pools = valueAt(beta, ['legacy', 'pools']);
  return {
    selector: selector ?? templateField(beta, 'selector'),
    workloadTemplate:
      selector === undefined
        ? editTemplates(template, (spec) => without(spec, ['selector']))
        : template,
    topology: pools === undefined ? undefined : { pools },
  };
}

/** v1alpha1 can show the pools that are listed by name, and their replicas. */
function nearestAlphaFields(beta: Fields): Fields {
  const tweaked = tweakedReplicas(beta);
  const untweaked = templateField(beta, 'replicas');
  const pools = [...new Set(listAt(beta, ['pools']))].map((name) => {
    const matchExpressions = [{ key: nodeLabel, operator: 'In', values: [name] }];
    const replicas = tweaked.get(name) ?? untweaked;
    return withFields({ name, nodeSelectorTerm: { matchExpressions } }, { replicas });
  });
  const template = valueAt(beta, ['workload', 'workloadTemplate']);
  return {
    selector: templateField(beta, 'selector') ?? {},
    workloadTemplate: editTemplates(template, (spec) => without(spec, ['replicas'])),
    topology: pools.length > 0 ? { pools } : undefined,
  };
}

/** Each named pool's replicas according to the last tweak that sets them. */
function tweakedReplicas(beta: Fields): Map<unknown, number> {
  const byPool = new Map<unknown, number>();
  for (const tweak of listAt(beta, ['workload', 'workloadTweaks'])) {
    const replicas = valueAt(tweak, ['tweaks', 'replicas']);
    if (typeof replicas !== 'number') continue;
    for (const pool of listAt(tweak, ['pools'])) byPool.set(pool, replicas);
  }
  return byPool;
}

/** The tweak that gives a v1alpha1 pool's NodePools its replicas, if it has both. */
export function replicaTweak(pool: unknown): Fields[] {
  const pools = nodePoolsOf(pool);
  const replicas = valueAt(pool, ['replicas']);
  return pools.length > 0 && typeof replicas === 'number' ? [{ pools, tweaks: { replicas } }] : [];
}

function nodePoolsOf(pool: unknown): readonly unknown[] {
  const expression = listAt(pool, ['nodeSelectorTerm', 'matchExpressions']).find(
    (item) => isObject(item) && item.key === nodeLabel && item.operator === 'In',
  );
  return listAt(expression, ['values']);
}

function templateField(beta: unknown, field: string): unknown {
  return templateSpecs(valueAt(beta, ['workload', 'workloadTemplate']))[0]?.[field];
}

function templateSpecs(workloadTemplate: unknown): Fields[] {
  return templateKinds.map((kind) => valueAt(workloadTemplate, [kind, 'spec'])).filter(isObject);
}

function editTemplates(workloadTemplate: unknown, edit: (spec: Fields) => Fields): unknown {
  if (!isObject(workloadTemplate)) return workloadTemplate;
  return templateKinds.reduce<Fields>(
    (edited, kind) => editMap(edited, kind, (template) => editMap(template, 'spec', edit)),
    workloadTemplate,
  );
}
