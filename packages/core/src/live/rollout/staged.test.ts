import { expect, it } from 'vitest';
import { createScope, render } from '../../kinds/index.js';
import { daemon, deployments, nodePool } from '../../testing/workloads.js';
import { rolloutOf, stagedRender } from './index.js';

const target = { openyurt: 'embedded', kubernetes: 34 } as const;
const plan = {
  apiVersion: 'rollouts.yurt-toolkit/v1alpha1',
  kind: 'RolloutPlan',
  metadata: { name: 'shops' },
  spec: { stages: [{ name: 'all', approval: true }] },
};

/** One pass over a daemon with one pool. Gives the pool's state, and its workload afterwards. */
function pass(image: string, taints: object[], live?: object) {
  const written = daemon(deployments({ containers: [{ name: 'web', image }] }));
  const annotations = { 'yurt-toolkit/rollout-plan': 'shops' };
  const resource = { ...written, metadata: { name: 'web', annotations } } as never;
  const scope = createScope([{ resource: nodePool('porto', {}, { taints }) as never, target }]);
  const rendering = render(resource, scope, target);
  const workloads = (live ? [live] : []) as never[];
  const { stages, record } = rolloutOf({
    resource,
    rendering,
    scope,
    target,
    plan,
    workloads,
    now: 0,
  })!;
  const [{ pool, action, state }] = stages[0].pools;
  const turn = { pool, action, record, rendered: rendering.objects[0], live: workloads[0] };
  return { state, workload: stagedRender({ ...turn, completed: () => undefined, now: 0 })!.object };
}

it('lets a daemon tolerate a new taint at once, also in a pool that waits', () => {
  const taints = [{ key: 'site', effect: 'NoExecute' }];
  const tolerations = [{ key: 'site', effect: 'NoExecute', operator: 'Exists' }];
  const { workload } = pass('web:1', []);
  expect(pass('web:1', taints, workload).state).toBe('unchanged');
  expect(pass('web:2', taints, workload)).toMatchObject({
    state: 'waiting',
    workload: { spec: { template: { spec: { containers: [{ image: 'web:1' }], tolerations } } } },
  });
});
