import { expect, it } from 'vitest';
import { stuckPods } from './index.js';

const metadata = { uid: 'db', generation: 3 };
const ownerReferences = [{ uid: 'db', controller: true }];

/** Each pod is written as its revision, and `:REASON` if it is not ready. */
function stuck(
  current: string,
  update: string,
  written: string[],
  spec = {},
  observedGeneration = 3,
) {
  const status = { observedGeneration, currentRevision: current, updateRevision: update };
  const statefulSet = {
    kind: 'StatefulSet',
    metadata,
    spec: { replicas: written.length, ...spec },
    status,
  };
  const pods = written.map((text, ordinal) => {
    const [revision, reason] = text.split(':');
    return {
      metadata: {
        name: `db-${ordinal}`,
        ownerReferences,
        labels: { 'controller-revision-hash': revision },
      },
      status: {
        conditions: [{ type: 'Ready', status: reason ? 'False' : 'True' }],
        containerStatuses: [
          { state: reason === 'running' ? { running: {} } : { waiting: { reason } } },
        ],
      },
    };
  });
  return stuckPods(statefulSet as never, pods as never).stuck.map((pod) => pod.metadata.name);
}

it('finds the pod of a revision that was undone or replaced', () => {
  expect(stuck('good', 'good', ['good', 'bad:running'])).toEqual(['db-1']);
  expect(stuck('good', 'fix', ['good:running', 'bad', 'bad:ErrImagePull'])).toEqual(['db-2']);
});

it('takes failed pods of the revision that once worked one at a time', () => {
  const crashing = 'bad:CrashLoopBackOff';
  expect(stuck('bad', 'fix', [crashing, crashing])).toEqual(['db-1']);
  expect(stuck('bad', 'fix', [crashing, 'fix:running'])).toEqual([]);
});

it('leaves a pod that is only starting, is kept on purpose, or is judged by an old status', () => {
  expect(stuck('good', 'next', ['good:running', 'good:ContainerCreating'])).toEqual([]);
  const pods = ['bad:ErrImagePull', 'good'];
  expect(stuck('good', 'good', pods)).toEqual(['db-0']);
  expect(stuck('good', 'good', pods, { updateStrategy: { type: 'OnDelete' } })).toEqual([]);
  expect(
    stuck('good', 'good', pods, { updateStrategy: { rollingUpdate: { partition: 1 } } }),
  ).toEqual([]);
  expect(stuck('good', 'good', pods, {}, 2)).toEqual([]);
});
