import type { LabelSelector } from '@yurt-toolkit/schemas';
import { type Path, quote, suggestOr } from '../../model/index.js';
import { checkPoolExists } from '../shared/checks.js';
import { nodePoolsMatching } from '../shared/render/pools.js';
import type { RenderPlan } from '../shared/render/render-plan.js';
import { isBetaSet } from '../shared/render/resource.js';
import { type Context, relatedTo } from '../shared/rule.js';
import { checkPoolName, checkPoolSelector } from '../shared/workload-rules/pool-choice.js';

const rule = 'tweak-without-effect';

/** Checks whom each of a v1beta1 set's tweaks is aimed at. */
export function checkTweaks(plan: RenderPlan, context: Context): void {
  if (plan.tweaks.length === 0) return;
  const checkNamed = namedPoolChecker(plan, context);
  const checkSelected = selectorChecker(plan, context);
  for (const { path, pools, selector, basics, patches } of plan.tweaks) {
    if (pools.length === 0 && selector === undefined) {
      const message =
        'This tweak has neither "pools" nor "nodepoolSelector", so it applies to no pool. Add one; "nodepoolSelector: {}" selects all.';
      context.report({ rule, path, message });
    }
    if (basics.length + patches.length === 0) {
      const message =
        'This tweak changes nothing. Add "replicas", "containerImages" or "patches", or remove it.';
      context.report({ rule, path: [...path, 'tweaks'], message });
    }
    pools.forEach((name, index) => {
      const namePath = [...path, 'pools', index];
      if (checkPoolName(name, namePath, context)) checkNamed(name, namePath);
    });
    if (selector !== undefined) checkSelected(selector, [...path, 'nodepoolSelector']);
  }
}

/** Gives the check that a pool named in a tweak or an overrider is one that gets a workload. */
export function namedPoolChecker(
  plan: RenderPlan,
  context: Context,
): (name: string, path: Path) => void {
  const { resource, pools } = plan;
  const listed = isBetaSet(resource) ? (resource.spec?.pools ?? []) : [];
  const selected = new Set([...listed, ...pools.map(({ name }) => name)]);
  const hasSelector = resource.spec !== undefined && 'nodepoolSelector' in resource.spec;
  return (name, path) => {
    if (selected.has(name)) return;
    const unmatched = hasSelector ? context.scope.find('NodePool', name) : undefined;
    if (hasSelector && unmatched === undefined) {
      checkPoolExists(name, path, context, { consequence: 'nothing is changed for it' });
    } else if (selected.size > 0) {
      // A resource that selects nothing has that one finding.
      const advice = suggestOr(
        name,
        selected,
        `Add the pool to the ${resource.kind}, or remove it here.`,
      );
      const message = `The ${resource.kind} has no workload in the pool ${quote(name)}, so nothing is changed for it. ${advice}`;
      const related = [
        ...relatedTo(plan, `The ${resource.kind}.`),
        ...relatedTo(unmatched, 'The selector does not match these.', ['metadata', 'labels']),
      ];
      context.report({ rule: 'pool-not-selected', path, message, related });
    }
  };
}

function selectorChecker(
  { pools }: RenderPlan,
  context: Context,
): (selector: LabelSelector, path: Path) => void {
  const { scope, target, report } = context;
  const selected = new Set(pools.map(({ entry }) => entry));
  const areAllKnown = selected.size > 0 && !selected.has(undefined);
  return (selector, path) => {
    if (!checkPoolSelector(selector, path, context) || !areAllKnown) return;
    if (nodePoolsMatching(selector, scope, target).some((entry) => selected.has(entry))) return;
    const message =
      'This selector matches only NodePools in which the set has no workload. Add them to the set, or correct the selector.';
    report({ rule: 'pool-not-selected', path, message });
  };
}
