import type { Loose } from '../seeds.js';
import { claimsOf, ladders, sizedPod } from './amounts.js';
import type { Dice } from './dice.js';
import { casesOf, object, type SceneMaker, setOf } from './scene.js';

/** The server wants min <= defaultRequest <= default <= max. */
function containerLimits(dice: Dice, names: string[]): Loose {
  const item: Loose = {
    min: {},
    defaultRequest: {},
    default: {},
    max: {},
    maxLimitRequestRatio: {},
  };
  for (const name of names) {
    const ladder = ladders[name]!;
    item.min[name] = dice.maybe(25, ladder[dice.between(0, 1)]);
    item.defaultRequest[name] = dice.maybe(40, ladder[dice.between(1, 4)]);
    item.default[name] = dice.maybe(50, ladder[dice.between(4, 7)]);
    item.max[name] = dice.maybe(50, ladder[dice.between(7, 9)]);
    item.maxLimitRequestRatio[name] = dice.maybe(15, dice.pick([2, '2500m', 4, 10]));
  }
  return { type: 'Container', ...item };
}

function podLimits(dice: Dice): Loose {
  const name = dice.pick(['cpu', 'memory']);
  const [side, amount] = dice.pick([
    ['min', ladders[name]![dice.between(0, 3)]],
    ['max', ladders[name]![dice.between(8, 9)]],
    ['maxLimitRequestRatio', dice.pick([2, 4, 10])],
  ] as const);
  return { type: 'Pod', [side]: { [name]: amount } };
}

export function limitRange(name: string, ...limits: Loose[]): Loose {
  return object('v1', 'LimitRange', name, { spec: { limits } });
}

export const limitRanges: SceneMaker = (dice) => {
  const names = dice.some(1, 3, Object.keys(ladders));
  const claim = {
    type: 'PersistentVolumeClaim',
    min: dice.maybe(40, { storage: '1Gi' }),
    max: { storage: dice.pick(['2Gi', '5G', '5Gi']) },
  };
  const others = [dice.maybe(30, podLimits(dice)), dice.maybe(40, claim)].filter(Boolean);
  // Of two ranges with a default for one resource, the server takes either.
  const objects = dice.chance(70)
    ? [limitRange('all', containerLimits(dice, names), ...others)]
    : names.map((name, index) =>
        limitRange(name, containerLimits(dice, [name]), ...(index ? [] : others)),
      );
  const set = () =>
    setOf(dice, {
      template: () => ({ spec: sizedPod(dice, 70) }),
      claims: dice.maybe(30, claimsOf(dice)),
    });
  return { objects, fromCluster: dice.chance(50), cases: casesOf(set) };
};
