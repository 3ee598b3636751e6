import type { Loose } from '../seeds.js';
import { claimsOf, resourcesOf, sizedPod } from './amounts.js';
import type { Dice } from './dice.js';
import { limitRange } from './ranges.js';
import { container, object, type SceneMaker, setOf } from './scene.js';

const ofPods: Record<string, (string | number)[]> = {
  pods: [2, 3, 4, 6, 8],
  cpu: ['1500m', 3, 6],
  memory: ['1Gi', '2G', '4Gi'],
  'requests.cpu': [1, '2500m', 6],
  'requests.memory': ['1Gi', '2Gi', '4Gi'],
  'limits.cpu': [3, 6, 12],
  'limits.memory': ['2Gi', '4Gi', '8Gi'],
};
const ofAnything: typeof ofPods = {
  ...ofPods,
  'count/pods': [3, 5, 8],
  'count/deployments.apps': [1, 2, 3],
  'count/statefulsets.apps': [1, 2, 3],
  'requests.ephemeral-storage': ['200Mi', '2Gi'],
  'limits.ephemeral-storage': ['1Gi', '4Gi'],
  'requests.example.com/gpu': [0, 2],
  persistentvolumeclaims: [2, 4, 8],
  'requests.storage': ['4Gi', '10Gi', '20Gi'],
  'fast.storageclass.storage.k8s.io/requests.storage': ['2Gi', '8Gi'],
  'slow.storageclass.storage.k8s.io/persistentvolumeclaims': [0, 3],
};

function quota(dice: Dice, name: string): Loose {
  const ofClass = (operator: string, values?: string[]) => ({
    scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator, values }] },
  });
  const scopes = [
    { scopes: [dice.pick(['BestEffort', 'NotBestEffort', 'Terminating', 'NotTerminating'])] },
    ofClass(dice.pick(['In', 'NotIn']), ['high']),
    ofClass(dice.pick(['Exists', 'DoesNotExist'])),
  ];
  const scope: Loose = dice.maybe(25, dice.pick(scopes));
  const amounts = scope ? ofPods : ofAnything;
  const names =
    scope?.scopes?.[0] === 'BestEffort' ? ['pods'] : dice.some(1, 3, Object.keys(amounts));
  const hard = Object.fromEntries(names.map((key) => [key, dice.pick(amounts[key]!)]));
  return object('v1', 'ResourceQuota', name, { spec: { hard, ...scope } });
}

export const quotas: SceneMaker = (dice) => {
  const defaults = {
    type: 'Container',
    default: { cpu: 1, memory: '512Mi' },
    defaultRequest: { cpu: '100m' },
  };
  const hasDefaults = dice.chance(40);
  const given = hasDefaults ? dice.pick([0, 60]) : dice.pick([0, 90, 100, 100, 100]);
  const versions = dice.several(1, 2, (index) => {
    const classes = {
      priorityClassName: dice.maybe(30, dice.pick(['high', 'low'])),
      runtimeClassName: dice.maybe(10, 'sandbox'),
    };
    const options = {
      name: ['web', 'api'][index],
      pools: dice.some(1, 3, ['east', 'north', 'west']),
      template: () => ({ spec: { ...sizedPod(dice, given), ...classes } }),
      replicas: () => dice.pick([0, 1, 1, 1, 2, 2, 3]),
      claims: dice.maybe(35, claimsOf(dice)),
    };
    return { earlier: setOf(dice, options), now: setOf(dice, options) };
  });
  const foreign = (index: number) =>
    object('v1', 'Pod', `other-${index}`, {
      spec: {
        containers: [container('other', { resources: resourcesOf(dice, 100) })],
        // The scheduler would put it on the nodes that are made for another case.
        schedulerName: 'none',
      },
    });
  const running = {
    pods: dice.several(0, 2, foreign),
    sets: versions.filter(() => dice.chance(60)).map(({ earlier }) => earlier),
  };
  const fromCluster = dice.chance(50);
  return {
    objects: [
      ...dice.several(1, 2, (index) => quota(dice, `quota-${index}`)),
      ...(hasDefaults ? [limitRange('defaults', defaults)] : []),
    ],
    fromCluster,
    cases: [versions.map(({ now }) => now)],
    running: fromCluster ? running : { pods: [], sets: [] },
  };
};
