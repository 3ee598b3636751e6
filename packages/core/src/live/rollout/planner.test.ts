import { expect, it } from 'vitest';
import { strategyOf } from '../../kinds/index.js';
import { summarizeRollout } from './index.js';
import { World } from './testing/world.js';

/** One canary, and then `others` pools. */
function fleet(spec = {}, rest = {}, others = 2) {
  const canary = { name: 'canary', pools: ['site-0'], soak: '3m' };
  const world = new World({ stages: [canary, { name: 'rest', ...rest }], deadline: '5m', ...spec });
  for (let left = others + 1; left > 0; left--) world.join(0);
  world.run(2);
  const after = (minutes: number) => {
    const { reason } = summarizeRollout(world.run(minutes));
    return `${reason} ${world.sites.map(({ pods }) => pods?.version.number).join('')}`;
  };
  return { world, after, sites: world.sites };
}

it('soaks the canary, and then updates a share of the rest at a time', () => {
  const { world, after } = fleet({}, { maxConcurrent: '50%' }, 5);
  world.edit();
  expect([0, 1, 2, 1, 1, 1, 1].map(after)).toEqual([
    'StageUpdating 100000',
    'StageSoaking 100000',
    'StageSoaking 100000',
    'StageUpdating 111000',
    'StageUpdating 111110',
    'StageUpdating 111111',
    'RolloutComplete 111111',
  ]);
});

it('halts when a pool stops being ready in the soak, and stays halted when it recovers', () => {
  const { world, after, sites } = fleet();
  world.edit('crashing');
  expect(after(2)).toBe('RolloutHalted 100');
  sites[0].pods!.version = { number: 1, quality: 'good' };
  expect(after(10)).toBe('RolloutHalted 100');
  world.steer('retried', world.rollout.record.id);
  expect(after(3)).toBe('StageUpdating 111');
});

it.each([
  ['before its deadline', 1, 'StageUpdating 100'],
  ['after the halt', 6, 'RolloutHalted 100'],
])('does not spread a change that was taken out of the canary alone %s', (_, minutes, before) => {
  const { world, after, sites } = fleet();
  world.edit('never-ready');
  expect(after(minutes)).toBe(before);
  const wanted = world.wanted.bind(world);
  world.wanted = (site, version) => wanted(site, site === sites[0] ? world.versions[0] : version);
  expect(after(30)).toBe('StageUnproven 000');
  world.steer('approved', world.rollout.approval);
  expect(after(1)).toBe('StageUpdating 011');
});

it('takes no unchanged pool as proof for an offline one, and passes over a stage with no change', () => {
  const { world, after, sites } = fleet({
    stages: [{ name: 'canary', pools: ['site-0', 'site-1'] }],
  });
  sites[2].tweak++;
  expect(after(3)).toBe('RolloutComplete 000');
  world.setOffline(sites[0], true);
  for (const site of [sites[0], sites[2]]) site.tweak++;
  expect(after(30)).toBe('StageUnproven 000');
});

it('goes on past as many failures as the plan allows', () => {
  const { world, after, sites } = fleet({ maxFailures: 1 }, { maxConcurrent: 1 }, 4);
  for (const site of [sites[1], sites[3]]) Object.assign(site, { minutesToStart: 99 });
  world.edit();
  expect(after(30)).toBe('RolloutHalted 11110');
  expect(world.rollout.problem).toContain('Pools "site-1" and "site-3": It is not ready after 5m.');
});

it.each([
  ['offline', { isOffline: true }, '000'],
  ['scaled to 0', { replicas: 0 }, '100'],
])('waits for a canary that is %s, until it is approved', (_, change, versions) => {
  const { world, after, sites } = fleet();
  Object.assign(sites[0], change);
  world.edit();
  expect(after(60)).toBe(`StageUnproven ${versions}`);
  world.steer('approved', world.rollout.approval);
  expect(after(1)).toBe(`RolloutComplete ${versions[0]}11`);
});

it.each([
  ['defer', 'RolloutComplete 110'],
  ['wait', 'AwaitingPools 110'],
])('with offline: %s, updates a pool when it returns', (offline, meanwhile) => {
  const { world, after, sites } = fleet({ offline });
  world.setOffline(sites[2], true);
  world.edit();
  expect(after(60)).toBe(meanwhile);
  world.setOffline(sites[2], false);
  expect(after(1)).toBe('RolloutComplete 111');
});

it('soaks again if the canary was cut off while no controller ran', () => {
  const { world, after, sites } = fleet();
  world.edit();
  expect(after(1)).toBe('StageSoaking 100');
  world.setOffline(sites[0], true);
  for (let left = 10; left > 0; left--) world.tick();
  world.setOffline(sites[0], false);
  expect([2, 1].map(after)).toEqual(['StageSoaking 100', 'StageUpdating 111']);
});

it('leaves no offline pool on an edit that was given up', () => {
  const { world, after, sites } = fleet();
  world.edit();
  expect(after(4)).toBe('StageUpdating 111');
  world.setOffline(sites[2], true);
  world.edit();
  expect(after(10)).toBe('RolloutComplete 222');
});

it('gives a pool that was cut off halfway a new deadline', () => {
  const { world, after, sites } = fleet();
  Object.assign(sites[0], { minutesToStart: 3 });
  world.edit();
  world.pass();
  world.setOffline(sites[0], true);
  expect(after(60)).toBe('StageUnproven 100');
  world.setOffline(sites[0], false);
  expect(after(7)).toBe('RolloutComplete 111');
});

it('reverts at once, also in a pause, but stages a return to an earlier revision', () => {
  const { world, after } = fleet();
  world.edit();
  expect(after(10)).toBe('RolloutComplete 111');
  world.edit();
  expect(after(4)).toBe('StageUpdating 222');
  world.steer('paused', 'true');
  world.version = world.versions[1];
  expect(after(0)).toBe('RolloutComplete 111');
  world.steer('paused', undefined);
  world.version = world.versions[0];
  expect(after(0)).toBe('StageUpdating 011');
});

it('passes over the stages in which no pool changes', () => {
  const { world, after, sites } = fleet();
  sites[2].tweak++;
  expect(after(1)).toBe('RolloutComplete 000');
  expect(sites[2].pods?.template).toBe(world.wanted(sites[2]));
});

it('stores as much for 2,000 pools as for 20', () => {
  const [few, many] = [20, 2000].map((size) => {
    const { world } = fleet({}, {}, size);
    for (const site of world.sites.slice(1)) Object.assign(site, { minutesToStart: 99 });
    world.edit();
    expect(world.run(10).phase).toBe('failed');
    return JSON.stringify(world.rollout.record).length;
  });
  expect(many).toBeLessThan(few + 30);
});

it.each([
  [{ stages: [] }, 'stages'],
  [{ stages: [{ name: 'a' }, { name: 'a' }] }, 'stages.1.name'],
  [{ stages: [{ name: 'a', maxConcurrent: 0 }] }, 'stages.0.maxConcurrent'],
  [{ stages: [{ name: 'a', maxConcurrent: '120%' }] }, 'stages.0.maxConcurrent'],
  [{ stages: [{ name: 'a', soak: '1d' }] }, 'stages.0.soak'],
  [{ stages: [{ name: 'a' }], deadline: '0s' }, 'deadline'],
  [{ stages: [{ name: 'a' }], maxFailures: -1 }, 'maxFailures'],
])('refuses the plan %j', (spec, field) => {
  expect(strategyOf({ spec } as never).faults.map(({ path }) => path.join('.'))).toEqual([
    `spec.${field}`,
  ]);
});
