import type { ControllerDefinition } from '../../runtime/controller.js';
import { Reconciler } from './reconciler.js';
import { View } from './view.js';

export const yurtAppSetController: ControllerDefinition = {
  name: 'yurtappset',
  eventSource: 'yurt-app-set-controller',
  kinds: ['YurtAppSet'],
  // A v1alpha1 set never reads a NodePool.
  optionalKinds: ['NodePool', 'YurtAppOverrider'],
  start: (context) => new Reconciler(new View(context, 'YurtAppSet')).reconcile,
};

export const yurtAppDaemonController: ControllerDefinition = {
  name: 'yurtappdaemon',
  eventSource: 'yurt-app-daemon-controller',
  kinds: ['YurtAppDaemon', 'NodePool'],
  optionalKinds: ['YurtAppOverrider'],
  start: (context) => new Reconciler(new View(context, 'YurtAppDaemon')).reconcile,
};
