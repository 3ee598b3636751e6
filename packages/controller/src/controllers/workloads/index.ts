import type {
  ControllerContext,
  ControllerDefinition,
  Reconcile,
} from '../../runtime/controller.js';
import { Reconciler } from './reconciler.js';
import { View } from './view.js';

export const yurtAppSetController: ControllerDefinition = {
  name: 'yurtappset',
  eventSource: 'yurt-app-set-controller',
  kinds: ['YurtAppSet'],
  // A v1alpha1 set never reads a NodePool.
  optionalKinds: ['NodePool', 'YurtAppOverrider'],
  start: (context) => start(context, 'YurtAppSet'),
};

export const yurtAppDaemonController: ControllerDefinition = {
  name: 'yurtappdaemon',
  eventSource: 'yurt-app-daemon-controller',
  kinds: ['YurtAppDaemon', 'NodePool'],
  optionalKinds: ['YurtAppOverrider'],
  start: (context) => start(context, 'YurtAppDaemon'),
};

function start(context: ControllerContext, kind: 'YurtAppSet' | 'YurtAppDaemon'): Reconcile {
  const reconciler = new Reconciler(new View(context, kind));
  return (key) => reconciler.reconcile(key);
}
