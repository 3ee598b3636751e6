import type { ControllerDefinition } from '../runtime/controller.js';
import { nodePoolController } from './node-pool/index.js';
import { platformAdminController } from './platform-admin/index.js';
import { yurtAppDaemonController, yurtAppSetController } from './workloads/index.js';

export const controllers: readonly ControllerDefinition[] = [
  nodePoolController,
  yurtAppSetController,
  yurtAppDaemonController,
  platformAdminController,
];
