import type { Target } from '@yurt-toolkit/schemas';
import {
  type Bounds,
  boundsOf,
  containerDefaults,
  Field,
  podAmounts,
  type PodAmounts,
  type Requirements,
  type Workload,
} from '../../kubernetes/index.js';
import type { Report } from '../../model/index.js';
import type { RenderPlan } from '../shared/render/render-plan.js';
import type { Scope } from '../shared/scope.js';
import type { DistinctRender, WorkloadCheck } from '../shared/workload-rules/distinct.js';
import { madeUpGroup } from '../shared/workload-rules/pool-groups.js';

/** The place of a workload, for code that gives its faults back and reports none itself. */
export function rootField({ kubernetes }: Target): Field {
  return Field.of([], () => undefined, { kubernetes });
}

/** A pool that is scaled to nothing has no pod that could be refused. */
export function makesPods({ build }: DistinctRender): boolean {
  return build.workload.spec?.replicas !== 0;
}

export function forRealPods(plan: RenderPlan, check: WorkloadCheck): WorkloadCheck {
  return forRealPools(plan, (workload, report, render) => {
    if (makesPods(render)) check(workload, report, render);
  });
}

/**
 * Keeps a check to the workloads that will be made. A tweak that no known pool gets may be meant for
 * another environment, whose namespace allows more, so it is at most warned of.
 */
export function forRealPools(plan: RenderPlan, check: WorkloadCheck): WorkloadCheck {
  const knowsPools = plan.pools.length > 0 && plan.pools.every(({ entry }) => entry);
  const ofAnyPool = new Set(madeUpGroup(plan, 'pool').steps);
  return (workload, report, render) => {
    const { pools, steps } = render.group;
    if (pools.length > 0 || steps.every((step) => ofAnyPool.has(step))) {
      check(workload, report, render);
    } else if (!knowsPools) {
      const warn: Report = (found) => {
        const severity = found.severity === 'info' ? 'info' : 'warning';
        report({ ...found, severity, repair: undefined });
      };
      check(workload, warn, render);
    }
  };
}

export function boundsIn(scope: Scope, namespace: string): Bounds[] {
  return scope.objects('LimitRange', namespace).flatMap(({ value }) => boundsOf(value));
}

export function defaultsIn(scope: Scope, namespace: string): Requirements {
  return containerDefaults(boundsIn(scope, namespace));
}

export function amountsOf(workload: Workload, target: Target, defaults: Requirements): PodAmounts {
  const field = rootField(target).at('spec', 'template', 'spec');
  return podAmounts(workload.spec?.template?.spec ?? {}, field, defaults);
}
