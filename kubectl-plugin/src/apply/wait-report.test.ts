import { expect, test } from 'vitest';
import { describeProgress } from './wait-report.js';

function progressOf(state, readyReplicas) {
  const workload = { replicas: 1, readyReplicas, updatedReplicas: 1 };
  const tally = { unit: 'pools', ready: state === 'ready' ? 1 : 0, total: 1 };
  const pools = [{ name: 'lyon', state, workload }];
  return describeProgress([{ name: 'till', state: 'progressing', tally, pools }] as never, false);
}

test('the progress line does not count pools as ready for a spec that they have not got', () => {
  expect(progressOf('ready', 1)).toBe('Waiting for till to take up the change.');
});

test('an old pod is counted apart', () => {
  expect(progressOf('progressing', 2)).toBe(
    '0/1 pools ready. Waiting for till, pool lyon: 1/1 ready, 1 updated, 1 yet to stop.',
  );
});
