import { describe, expect, it } from 'vitest';
import { isReady, progressOf } from './readiness.js';

const done = { observedGeneration: 2, replicas: 3, readyReplicas: 3, updatedReplicas: 3 };
const partition = (number: number) => ({
  updateStrategy: { rollingUpdate: { partition: number } },
});

describe('a workload', () => {
  it.each([
    ['whose pods are all new and ready', {}, {}, true],
    ['whose spec Kubernetes has not seen', {}, { observedGeneration: 1 }, false],
    ['with a pod that is not ready', {}, { readyReplicas: 2 }, false],
    ['whose old pods are all ready', {}, { updatedReplicas: 0 }, false],
    ['with an old pod left', {}, { replicas: 4 }, false],
    ['updated down to its partition', partition(2), { updatedReplicas: 1 }, true],
    ['not yet down to its partition', partition(1), { updatedReplicas: 1 }, false],
    ['under OnDelete', { updateStrategy: { type: 'OnDelete' } }, { updatedReplicas: 0 }, true],
    [
      'that is scaled to 0',
      { replicas: 0 },
      { replicas: 0, readyReplicas: 0, updatedReplicas: 0 },
      true,
    ],
  ])('%s', (_, spec, status, ready) => {
    const workload = {
      kind: 'StatefulSet',
      metadata: { generation: 2 },
      spec: { replicas: 3, ...spec },
      status: { ...done, ...status },
    };
    expect(isReady(progressOf(workload))).toBe(ready);
  });
});
