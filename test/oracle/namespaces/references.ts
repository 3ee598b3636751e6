import { casesOf, container, object, type SceneMaker, setOf } from './scene.js';

const placeholder = '{{nodepool-name}}';

/** Only these references are checked by admission. A missing ConfigMap or Secret is the kubelet's to find. */
export const references: SceneMaker = (dice) => {
  const accounts = [
    'reader',
    ...dice.some(1, 3, ['east', 'north', 'west']).map((pool) => `site-${pool}`),
  ];
  const set = () => {
    const field = dice.chance(85) ? 'serviceAccountName' : 'serviceAccount';
    const spec = {
      containers: [container('app')],
      [field]: dice.maybe(50, dice.pick(['reader', 'reader', 'default', 'writer', ''])),
      priorityClassName: dice.maybe(
        40,
        dice.pick(['high', 'low', 'system-node-critical', 'urgent']),
      ),
      runtimeClassName: dice.maybe(30, dice.pick(['sandbox', 'sandbox', 'wasm'])),
    };
    const made = setOf(dice, { template: () => ({ spec }), claims: dice.maybe(20, []) });
    const patch = {
      operation: 'add',
      path: '/spec/template/spec/serviceAccountName',
      value: `site-${placeholder}`,
    };
    const { pools, workload } = made.spec;
    if (dice.chance(35))
      workload.workloadTweaks = [{ pools: dice.some(1, 3, pools), tweaks: { patches: [patch] } }];
    return made;
  };
  return {
    objects: accounts.map((name) => object('v1', 'ServiceAccount', name)),
    fromCluster: true,
    cases: casesOf(set),
  };
};
