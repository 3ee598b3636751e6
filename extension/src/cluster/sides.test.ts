import { convertObject } from '@yurt-toolkit/core/kinds';
import { defaultSettings } from '@yurt-toolkit/core/model';
import { expect, test } from 'vitest';
import { sidesOfResource } from './sides.js';

const settings = { ...defaultSettings, openyurt: 'embedded' } as const;

const written = (replicas: number) => ({
  apiVersion: 'apps.openyurt.io/v1alpha1',
  kind: 'YurtAppSet',
  metadata: { name: 'till', labels: { team: 'shops' } },
  spec: {
    selector: { matchLabels: { app: 'till' } },
    topology: { pools: [{ name: 'porto', replicas }] },
    workloadTemplate: {
      deploymentTemplate: {
        spec: { template: { spec: { containers: [{ name: 'till', image: 'till:1' }] } } },
      },
    },
  },
});

const converted = convertObject(written(1), 'apps.openyurt.io/v1beta1')!;
const stored = {
  ...converted,
  metadata: { ...converted.metadata, uid: '1', labels: { deployer: 'flux', team: 'shops' } },
  status: { observedGeneration: 1 },
};

test("a stored set is the same as its file, whatever its version and others' labels", () => {
  const { cluster, file } = sidesOfResource(stored, written(1), settings);
  expect(cluster).toBe(file);
  expect(file).toContain('team: shops');
});

test('an edit is the only difference', () => {
  const { cluster, file } = sidesOfResource(stored, written(2), settings);
  expect(file).not.toBe(cluster);
  expect(file.replace('replicas: 2', 'replicas: 1')).toBe(cluster);
});
