import type { Target } from '@yurt-toolkit/schemas';
import {
  type Bounds,
  boundsOf,
  containerDefaults,
  Field,
  type PodAmounts,
  podAmounts,
  type Requirements,
} from '../../kubernetes/index.js';
import type { Workload } from '../shared/render/rendering.js';
import type { Scope } from '../shared/scope.js';
import type { DistinctRender } from '../shared/workload-rules/distinct.js';

/** The place of a workload, for code that gives its faults back and reports none itself. */
export function rootField({ kubernetes }: Target): Field {
  return Field.of([], () => undefined, { kubernetes });
}

/** A pool that is scaled to nothing has no pod that could be refused. */
export function makesPods({ build }: DistinctRender): boolean {
  return build.workload.spec?.replicas !== 0;
}

export function boundsIn(scope: Scope, namespace: string): Bounds[] {
  return scope.objects('LimitRange', namespace).flatMap(({ value }) => boundsOf(value));
}

export function defaultsIn(scope: Scope, namespace: string): Requirements {
  return containerDefaults(boundsIn(scope, namespace));
}

export function amountsOf(workload: Workload, target: Target, defaults: Requirements): PodAmounts {
  const field = rootField(target).at('spec', 'template').at('spec');
  return podAmounts(workload.spec?.template?.spec ?? {}, field, defaults);
}
