import { expect, test } from 'vitest';
import { podFault } from './pod-faults.js';
import { groupPools, outcomeOf, standingOf } from './standing.js';

function pool(name, more = {}, image = 'pos:1') {
  const workload = { name: `pos-${name}-x7` };
  return { name, state: 'ready', workload, running: [{ images: [image], pods: 1 }], ...more };
}

function set(state, pools, more = {}) {
  return { state, pools, ...more } as never;
}

const cutOff = pool('c', { state: 'stuck', mayPass: true, offline: true });
const broken = pool('b', { state: 'stuck', reason: 'Bad image.' });

test('pools are grouped by cause and then by version, the gravest first', () => {
  const unscheduled = (name, nodes) =>
    pool(name, {
      state: 'stuck',
      reason: `Pod "pos-${name}-x7-${name}q" cannot be scheduled: 0/${nodes} nodes are available`,
    });
  const pools = [
    pool('old', {}, 'pos:0'),
    pool('lyon'),
    pool('porto'),
    cutOff,
    unscheduled('leeds', 3),
    broken,
    unscheduled('osaka', 12),
    pool('edited', { drift: [{ path: 'spec.paused' }] }),
  ];
  const groups = groupPools(pools as never).map((group) => group.map(({ name }) => name).join());
  expect(groups).toEqual(['leeds,osaka', 'b', 'c', 'edited', 'lyon,porto', 'old']);
});

test.each([
  ['ready-but-offline', 'offline', set('stuck', [pool('a'), cutOff])],
  ['under-way', 'progressing', set('stuck', [pool('a', { state: 'progressing' }), cutOff])],
  ['needs-repair', 'stuck', set('stuck', [broken, cutOff])],
  ['under-way', 'stuck', set('stuck', [{ ...broken, mayPass: true }])],
  ['needs-repair', 'stuck', set('stuck', [pool('a'), cutOff], { reason: 'A removal is held.' })],
  // The controller has yet to see the repair.
  ['under-way', 'stuck', set('stuck', [broken], { reason: 'No controller…', mayPass: true })],
  // An offline pool has passed its deadline.
  [
    'ready-but-offline',
    'offline',
    set('stuck', [pool('a'), cutOff], { reason: 'Stalled', cause: 'RolloutFailure' }),
  ],
])('a rollout is %s, and its set %s (%#)', (outcome, standing, resource) => {
  expect([outcomeOf([resource]), standingOf(resource)]).toEqual([outcome, standing]);
});

test.each([
  ['ErrImagePull', 'pos:9: not found', 0, undefined],
  ['ErrImagePull', 'dial tcp: i/o timeout', 0, true],
  ['CrashLoopBackOff', '', 1, true],
  ['CrashLoopBackOff', '', 3, undefined],
])('%s with "%s" after %i restarts may pass: %s', (reason, message, restartCount, mayPass) => {
  const containerStatuses = [{ restartCount, state: { waiting: { reason, message } } }];
  const fault = podFault({ metadata: { name: 'p' }, status: { containerStatuses } } as never);
  expect([fault?.state, fault?.mayPass]).toEqual(['stuck', mayPass]);
});
