import type { Loose } from '../seeds.js';
import type { Dice } from './dice.js';
import { container } from './scene.js';

/** Rising, in several spellings, and with neighbours that are nearly equal. */
export const ladders: Record<string, (string | number)[]> = {
  cpu: ['50m', '0.1', '200m', '250m', 0.5, '501m', 1, '1500m', '2', 4],
  memory: ['32Mi', '64Mi', '128M', '128Mi', '0.25Gi', '500M', '512Mi', '1e9', '1Gi', '2Gi'],
  'ephemeral-storage': [
    '10Mi',
    '50Mi',
    '100M',
    '100Mi',
    '200Mi',
    '500Mi',
    '1G',
    '1Gi',
    '2Gi',
    '4Gi',
  ],
};

/** A request is never above its limit. `given` is how often, in percent, each is set. */
export function resourcesOf(dice: Dice, given: number): Loose {
  const resources: Loose = { requests: {}, limits: {} };
  for (const [name, ladder] of Object.entries(ladders)) {
    if (name === 'ephemeral-storage' && dice.chance(75)) continue;
    const request = dice.between(0, 6);
    resources.requests[name] = dice.maybe(given, ladder[request]);
    resources.limits[name] = dice.maybe(given, ladder[request + dice.between(0, 3)]);
  }
  if (dice.chance(8)) resources.limits['example.com/gpu'] = dice.between(1, 2);
  return resources;
}

/** With init containers and sidecars at times, and rarely with resources of the whole pod. */
export function sizedPod(dice: Dice, given: number): Loose {
  const sized = (name: string, fields = {}) =>
    container(name, { resources: resourcesOf(dice, given), ...fields });
  const initContainers = dice.several(1, 2, (index) =>
    sized(`init-${index}`, { restartPolicy: dice.maybe(50, 'Always') }),
  );
  const budget = { cpu: 8, memory: '6Gi' };
  return {
    containers: ['app', ...dice.some(0, 1, ['proxy'])].map((name) => sized(name)),
    initContainers: dice.maybe(25, initContainers),
    resources: dice.maybe(4, dice.pick([{ limits: budget }, { limits: budget, requests: budget }])),
  };
}

export function claimsOf(dice: Dice): Loose[] {
  return dice.several(1, 2, (index) => ({
    metadata: { name: `data-${index}` },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: dice.pick(['fast', 'slow', undefined]),
      resources: { requests: { storage: dice.pick(['500Mi', '1G', '1Gi', '2Gi', '5Gi']) } },
    },
  }));
}
