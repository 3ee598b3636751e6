import { type Finding, getOrMake, groupBy, quoteSome, type Report } from '../../model/index.js';
import { isError } from '../catalogue.js';
import { limitsPodSecurity } from '../namespace/rules-security.js';
import { policiesFor } from '../policy/bindings.js';
import { namespaceOf } from '../shared/lookup.js';
import { wholePlanOf } from '../shared/render/render-plan.js';
import type { Context, Rule } from '../shared/rule.js';
import { runAdmissionRules } from '../shared/workload-rules/render-rules.js';
import { knowsComponents } from './component-sets.js';
import { frameworkName } from './edgex/keys.js';
import type { ComponentSet } from './edgex/objects.js';
import type { PlatformAdmin } from './edgex/request.js';
import { planFor } from './render.js';

/** A set comes from the plan for one scope and target, and many PlatformAdmins may share it. */
const findingsBySet = new WeakMap<ComponentSet, Finding[]>();

/** The components are not written in the PlatformAdmin, so each kind of fault is shown at its name. */
export const checkComponentPods: Rule<PlatformAdmin> = (admin, context) => {
  const { scope, target, report } = context;
  const namespace = namespaceOf(admin);
  if (!mayRefusePods(namespace, context)) return;
  const components = planFor(admin, scope, target).installation?.components ?? [];
  const faults = components.flatMap(({ name, set }) =>
    set ? findingsOn(set, context).map((finding) => ({ name, finding })) : [],
  );
  const isCertain = knowsComponents(scope, namespace);
  const alike = groupBy(faults, ({ finding }) => [`${finding.rule} ${isError(finding)}`]);
  for (const [first, ...others] of alike.values()) {
    const { rule, severity, message, related } = first.finding;
    const names = [...new Set(others.map(({ name }) => name))].filter((one) => one !== first.name);
    const more = names.length > 0 ? `, and the same rule fails for ${quoteSome(names)}` : '';
    const advice = isCertain
      ? `Components are edited in the ConfigMap ${frameworkName}.`
      : `If the ConfigMap ${frameworkName} takes care of this, give it as input.`;
    report({
      rule,
      path: ['metadata', 'name'],
      message: `${message} This is about the component ${quoteSome([first.name])}${more}. ${advice}`,
      severity: isError(first.finding) && !isCertain ? 'warning' : severity,
      related: related?.filter(({ place }) => place),
    });
  }
};

function mayRefusePods(namespace: string, context: Context): boolean {
  const { scope } = context;
  return (
    limitsPodSecurity(namespace, context) ||
    ['LimitRange', 'ResourceQuota'].some((kind) => scope.objects(kind, namespace).length > 0) ||
    policiesFor(namespace, scope).length > 0
  );
}

function findingsOn(set: ComponentSet, context: Context): Finding[] {
  return getOrMake(findingsBySet, set, () => {
    const findings: Finding[] = [];
    const report: Report = (finding) => findings.push(finding);
    const plan = wholePlanOf(set, context.scope, context.target);
    if (plan) runAdmissionRules(plan, { ...context, report }, 'resource');
    return findings;
  });
}
