import { describe } from 'vitest';
import { useController } from '../controller/use-controller.js';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { testDaysAfter } from './days-after.js';

describe.skipIf(lacksCluster())('a running fleet', () => {
  const cluster = useCluster({ crds: true, controllerManager: true });
  useController(cluster);
  testDaysAfter(() => cluster);
});
