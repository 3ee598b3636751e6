import type { ControllerDefinition } from '../runtime/controller.js';
import { NodePoolReconciler } from './node-pool/reconciler.js';
import { platformAdminReconciler } from './platform-admin/reconcile.js';
import { WorkloadReconciler } from './workloads/reconciler.js';

export const controllers: readonly ControllerDefinition[] = [
  {
    name: 'nodepool',
    eventSource: 'nodepool-controller',
    kinds: ['NodePool'],
    start: (context) => new NodePoolReconciler(context).reconcile,
  },
  {
    name: 'yurtappset',
    eventSource: 'yurt-app-set-controller',
    kinds: ['YurtAppSet'],
    // A v1alpha1 set never reads a NodePool.
    optionalKinds: ['NodePool', 'YurtAppOverrider', 'RolloutPlan'],
    start: (context) => new WorkloadReconciler(context, 'YurtAppSet').reconcile,
  },
  {
    name: 'yurtappdaemon',
    eventSource: 'yurt-app-daemon-controller',
    kinds: ['YurtAppDaemon', 'NodePool'],
    optionalKinds: ['YurtAppOverrider', 'RolloutPlan'],
    start: (context) => new WorkloadReconciler(context, 'YurtAppDaemon').reconcile,
  },
  {
    name: 'platformadmin',
    eventSource: 'platform-admin-controller',
    kinds: ['PlatformAdmin', 'YurtAppSet'],
    hasFinalizer: true,
    start: platformAdminReconciler,
  },
];
