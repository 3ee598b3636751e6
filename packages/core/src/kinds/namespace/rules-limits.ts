import {
  rangeViolationsOf,
  claimsOf,
  containerDefaults,
  unsetAmounts,
} from '../../kubernetes/index.js';
import { joinWords, quote } from '../../model/index.js';
import { namespaceOf } from '../shared/lookup.js';
import { relatedTo } from '../shared/rule.js';
import type { Scope } from '../shared/scope.js';
import type { RenderRule } from '../shared/workload-rules/distinct.js';
import { amountsOf, boundsIn, forRealPods, rootField } from './shared.js';
import { Meter, quotasIn } from './usage.js';

export const checkLimitRanges: RenderRule = (plan, { scope }) => {
  const { resource, target } = plan;
  const namespace = namespaceOf(resource);
  const bounds = boundsIn(scope, namespace);
  if (bounds.length === 0) return undefined;
  const defaults = containerDefaults(bounds);
  return forRealPods(plan, (workload, report) => {
    const pod = amountsOf(workload, target, defaults);
    const claims = claimsOf(workload, rootField(target));
    for (const { range, bound, field, message } of rangeViolationsOf(pod, claims, bounds)) {
      report({
        rule: 'outside-limit-range',
        path: field.path,
        message: `The LimitRange ${quote(range)} ${message}`,
        related: relatedTo(scope.object('LimitRange', range, namespace), 'The LimitRange.', bound),
      });
    }
  });
};

export const checkQuotaNeeds: RenderRule = (plan, { scope }) => {
  const { resource, target } = plan;
  const namespace = namespaceOf(resource);
  const quotas = quotasIn(scope, namespace).filter(({ required }) => required.length > 0);
  if (quotas.length === 0) return undefined;
  const meter = new Meter(scope, namespace, target);
  const doubt = doubtAboutDefaults(scope, namespace);
  return forRealPods(plan, (workload, report) => {
    const pod = meter.amountsOf(workload);
    const spec = workload.spec?.template?.spec ?? {};
    for (const container of pod.containers) {
      const asking = quotas.find(
        (quota) =>
          unsetAmounts(container, pod, quota).length > 0 && quota.covers(meter.podUsage(spec, pod)),
      );
      if (asking === undefined) continue;
      const unset = unsetAmounts(container, pod, asking).map(({ side, name }) =>
        quote(`${side}.${name}`),
      );
      report({
        rule: 'quota-needs-resources',
        path: container.field.at('resources').path,
        message: `The ResourceQuota ${quote(asking.entry.name)} refuses a pod unless every container sets ${joinWords(unset, 'and')}. Add that to the resources of ${quote(container.container.name ?? '')}${doubt ?? ', or give the namespace a LimitRange with defaults'}.`,
        related: relatedTo(asking.entry, 'The ResourceQuota.'),
        severity: doubt === undefined ? undefined : 'warning',
      });
    }
  });
};

/** A clause, if a LimitRange that is out of sight might fill in what is missing. */
function doubtAboutDefaults(scope: Scope, namespace: string): string | undefined {
  if (scope.seesCluster && !scope.knowsAll('LimitRange', namespace)) {
    return ', unless a LimitRange that you may not read has defaults';
  }
  const other = scope
    .objectsBeyond('LimitRange')
    .filter((range) => (range.namespace ?? namespace) === namespace)
    .find(({ name }) => !scope.object('LimitRange', name, namespace));
  return other && `, unless the LimitRange ${quote(other.name)} deploys with it`;
}
