import { summarize } from '@yurt-toolkit/core/live';
import { describe, expect, it } from 'vitest';
import { Census } from './census.js';
import { dialectOf } from './dialects.js';
import { statusOf } from './status.js';

const etcdLimit = 1.5 * 2 ** 20;

function statusWith(kind: string, count: number, nameLength: number, spec = {}) {
  const pools = Array.from({ length: count }, (_, index) =>
    String(index).padStart(nameLength, 'p'),
  );
  const census = new Census('web-1');
  for (const pool of pools) {
    const metadata = {
      name: `w-${pool}`,
      uid: pool,
      labels: { 'apps.openyurt.io/pool-name': pool },
    };
    census.count(pool, [summarize({ kind: 'Deployment', metadata })], true);
  }
  const execution = { selection: { pools, notes: [] }, plan: { steps: [] } };
  const outcome = {
    owner: { metadata: {}, spec },
    census,
    execution,
    failures: [],
    taken: new Set(),
  };
  return statusOf(outcome, dialectOf({ kind, version: 'v1alpha1' }));
}

describe.each([
  ['YurtAppDaemon', 'nodepools'],
  ['YurtAppSet', 'poolReplicas'],
])('the status of a v1alpha1 %s', (kind, list) => {
  it('lists thousands of pools, even with the longest names', () => {
    const status = statusWith(kind, 4000, 61);
    expect(status.workloadSummary).toHaveLength(4000);
    expect(Object.keys(status[list])).toHaveLength(4000);
    // The server names each key of a map once more, in managedFields.
    expect(JSON.stringify([status, status[list]]).length).toBeLessThan(etcdLimit);
  });

  it('leaves the lists out where etcd might refuse the resource', () => {
    const absent = { workloadSummary: undefined, [list]: undefined };
    expect(statusWith(kind, 10_000, 20)).toMatchObject(absent);
    expect(statusWith(kind, 2000, 20, { large: 'x'.repeat(2 ** 20) })).toMatchObject(absent);
  });
});
