import type { Loose } from '../seeds.js';
import { sizedPod } from './amounts.js';
import type { Dice } from './dice.js';
import { limitRange } from './ranges.js';
import { casesOf, object, type SceneMaker, setOf } from './scene.js';

const labelValues: Record<string, string[]> = {
  'kubernetes.io/arch': ['amd64', 'arm64'],
  disk: ['ssd', 'card'],
  cores: ['2', '8', 'many'],
};
const effects = ['NoSchedule', 'NoSchedule', 'NoExecute', 'PreferNoSchedule'];
const taintKeys = ['outdoor', 'dedicated', 'sandbox'];

function node(dice: Dice, name: string, pool: string): Loose {
  const labels = Object.entries(labelValues).map(([key, values]) => [
    key,
    dice.maybe(80, dice.pick(values)),
  ]);
  const taint = (key: string) => ({
    key,
    value: dice.maybe(50, 'yes'),
    effect: dice.pick(effects),
  });
  const allocatable = {
    pods: 110,
    cpu: dice.pick(['1', '1500m', '4', '16']),
    memory: dice.pick(['900Mi', '1Gi', '4G', '16Gi']),
    'ephemeral-storage': dice.pick(['500Mi', '20Gi']),
    'example.com/gpu': dice.maybe(50, 2),
  };
  return object('v1', 'Node', name, {
    metadata: {
      name,
      labels: { ...Object.fromEntries(labels), 'apps.openyurt.io/nodepool': pool },
    },
    spec: { taints: dice.chance(45) ? dice.some(1, 2, taintKeys).map(taint) : [] },
    status: { capacity: allocatable, allocatable },
  });
}

function term(dice: Dice, pool: string): Loose {
  const test = (key: string) => {
    const operator = dice.pick([
      'In',
      'In',
      'NotIn',
      'Exists',
      'DoesNotExist',
      ...(key === 'cores' ? ['Gt', 'Lt'] : []),
    ]);
    const values = operator.endsWith('In')
      ? dice.some(1, 2, labelValues[key]!)
      : [dice.pick(['2', '4', '8'])];
    return { key, operator, values: /Exist/.test(operator) ? undefined : values };
  };
  const byName = {
    key: 'metadata.name',
    operator: dice.pick(['In', 'NotIn']),
    values: [`${pool}-0`],
  };
  return {
    matchExpressions: dice.maybe(90, dice.some(1, 2, Object.keys(labelValues)).map(test)),
    matchFields: dice.maybe(15, [byName]),
  };
}

function podSpec(dice: Dice, pool: string): Loose {
  const toleration = (key: string) => ({
    effect: dice.maybe(40, dice.pick(effects)),
    ...dice.pick([
      { key, operator: 'Exists' },
      { key, value: 'yes' },
      { key },
      { operator: 'Exists' },
    ]),
  });
  const key = dice.pick(Object.keys(labelValues));
  const terms = dice.several(1, 2, () => term(dice, pool));
  const spread = {
    maxSkew: 1,
    topologyKey: key,
    whenUnsatisfiable: dice.pick(['DoNotSchedule', 'ScheduleAnyway']),
    labelSelector: { matchLabels: { app: pool } },
  };
  const nodeAffinity = dice.chance(85)
    ? { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } }
    : { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: terms[0] }] };
  return {
    ...sizedPod(dice, dice.pick([0, 50])),
    nodeSelector: dice.maybe(20, { [key]: dice.pick(labelValues[key]!) }),
    affinity: dice.maybe(35, { nodeAffinity }),
    tolerations: dice.some(0, 3, taintKeys).map(toleration),
    topologySpreadConstraints: dice.maybe(15, [spread]),
    runtimeClassName: dice.maybe(15, 'sandbox'),
  };
}

/** Each case has a pool of its own, so that no pod takes room from another. */
export const placement: SceneMaker = (dice, id) => {
  const objects: Loose[] = [];
  const defaults = { type: 'Container', defaultRequest: { cpu: '600m', memory: '500Mi' } };
  if (dice.chance(25)) objects.push(limitRange('defaults', defaults));
  const cases = casesOf((index) => {
    const pool = `${id}-${index}`;
    objects.push(...dice.several(1, 3, (number) => node(dice, `${pool}-${number}`, pool)));
    return setOf(dice, {
      name: pool,
      pools: [pool],
      template: () => ({ spec: podSpec(dice, pool) }),
    });
  });
  return { objects, fromCluster: true, cases };
};
