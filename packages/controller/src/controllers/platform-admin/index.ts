import type { ControllerDefinition } from '../../runtime/controller.js';
import { reconcileNamespace } from './reconcile.js';
import { View } from './view.js';

/** Its keys are namespaces, since the PlatformAdmins in one share a framework and Services. */
export const platformAdminController: ControllerDefinition = {
  name: 'platformadmin',
  eventSource: 'platform-admin-controller',
  kinds: ['PlatformAdmin', 'YurtAppSet'],
  hasFinalizer: true,
  start(context) {
    const view = new View(context);
    return ({ name = '' }) => reconcileNamespace(name, view);
  },
};
