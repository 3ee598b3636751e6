import { isDnsSubdomain, parseSelector } from '../../kubernetes/index.js';
import { isObject, joinWords, quote, unknownChoice, valueAt } from '../../model/index.js';
import { poolSelectorAnnotation } from '../../model/keys.js';
import { checkPoolExists } from '../shared/checks.js';
import { knowsOf } from '../shared/lookup.js';
import { nodePoolsMatching } from '../shared/render/pools.js';
import { checkSwitch, reportNoEffect, type Use, type WellKnownKey } from './key.js';

const poolTopology = 'openyurt.io/nodepool';
const topologies = [poolTopology, 'kubernetes.io/hostname', 'kubernetes.io/zone'];

export const serviceKeys: readonly WellKnownKey[] = [
  { key: 'openyurt.io/topologyKeys', section: 'annotations', check: checkTopology },
  { key: 'nodeport.openyurt.io/listen', section: 'annotations', check: checkListeners },
  {
    key: 'openyurt.io/skip-discard',
    section: 'annotations',
    only: {
      trait: 'serviceHiddenUnlessKept',
      otherwise: 'From 1.5, edge nodes see LoadBalancer Services by default: remove it.',
    },
    check: checkLoadBalancerSwitch,
  },
  {
    key: 'svc.openyurt.io/discard',
    section: 'annotations',
    only: {
      trait: 'serviceHiddenOnRequest',
      otherwise: 'Before 1.5, LoadBalancer Services are hidden by default: remove it.',
    },
    check: checkLoadBalancerSwitch,
  },
  {
    key: poolSelectorAnnotation,
    section: 'annotations',
    only: { trait: 'serviceHasPoolServices', otherwise: 'A load balancer per pool needs 1.5.' },
    check: checkPoolSelector,
  },
];

function checkTopology({ value, field }: Use): void {
  if (topologies.includes(value)) return;
  const cause = `${quote(value)} is not a topology, so traffic is not kept local.`;
  const choices = joinWords(topologies.map(quote), 'or');
  const { repair } = unknownChoice(field.path, value, topologies);
  field.report('invalid-key-value', `${cause} Write exactly one of ${choices}.`, {
    repair: /^[\w./]*\bnodepool$/i.test(value) ? field.changeTo(poolTopology) : repair,
  });
}

/** Returns whether the Service is of one of the types. A fragment without a spec may be. */
function checkType(use: Use, types: readonly string[]): boolean {
  const spec = valueAt(use.object, ['spec']);
  if (!isObject(spec) || types.some((type) => type === spec.type)) return true;
  reportNoEffect(
    use,
    `unless the Service's type is ${joinWords(types, 'or')}. Set "type", or remove it.`,
  );
  return false;
}

function checkLoadBalancerSwitch(use: Use): void {
  if (checkSwitch(use)) checkType(use, ['LoadBalancer']);
}

function checkListeners(use: Use): void {
  const { value, field, context } = use;
  if (!checkType(use, ['NodePort', 'LoadBalancer'])) return;
  const items = value.split(',').map((item) => item.trim());
  const named = items.filter((item) => item !== '' && item !== '*');
  const malformed = named.find((item) => !isDnsSubdomain(item.replace(/^-/, '')));
  if (malformed !== undefined) {
    const message = `${quote(malformed)} cannot name a pool. List "pool", "-pool" or "*", with commas between them.`;
    field.report('invalid-key-value', message);
  } else if (items.every((item) => item === '' || item.startsWith('-'))) {
    const message = `No pool listens, because those that are not mentioned do not. Name the pools that should, or add "*" for all others.`;
    field.report('invalid-key-value', message);
  } else {
    for (const pool of new Set(named.map((item) => item.replace(/^-/, '')))) {
      checkPoolExists(pool, field.path, context, { consequence: 'this entry has no effect' });
    }
  }
}

function checkPoolSelector(use: Use): void {
  const { value, field, object, context } = use;
  const selector = value.trim() ? parseSelector(value) : undefined;
  if (selector === undefined) {
    const message = `${quote(value)} is not a label selector, so no pool gets a load balancer. Write it as in "tier=edge,zone in (a,b)".`;
    field.report('invalid-key-value', message);
    return;
  }
  if (!checkType(use, ['LoadBalancer'])) return;
  const spec = valueAt(object, ['spec']);
  if (isObject(spec) && !spec.loadBalancerClass) {
    reportNoEffect(use, 'without a "loadBalancerClass". Name the class of your load balancer.');
    return;
  }
  const { scope, target } = context;
  if (!knowsOf('NodePool', scope) || nodePoolsMatching(selector, scope, target).length > 0) return;
  reportNoEffect(use, `while it selects no pool. Match the pools' "metadata.labels".`);
}
