/* eslint-disable @typescript-eslint/no-explicit-any -- tests reach into any object */
// What the tests and the benchmark of rollouts share.
import { setTimeout as sleep } from 'node:timers/promises';
import { buildCrds, buildPlanCrds } from '@yurt-toolkit/schemas/crds';
import type { TestCluster } from '../harness/cluster.js';

export const rolloutCrds = [...buildCrds(), ...buildPlanCrds()];
export const plansPath = '/apis/rollouts.yurt-toolkit/v1alpha1/rolloutplans';

export function rolloutPlan(name: string, spec: object) {
  const apiVersion = 'rollouts.yurt-toolkit/v1alpha1';
  return { apiVersion, kind: 'RolloutPlan', metadata: { name }, spec };
}

export function following<T extends { metadata: object }>(plan: string, resource: T): T {
  const annotations = { 'yurt-toolkit/rollout-plan': plan };
  return { ...resource, metadata: { ...resource.metadata, annotations } };
}

export function imageOf(holder: any): string {
  return (holder.spec.template ?? holder).spec.containers[0].image;
}

/** Gives a pool one node, of the pool's name, or changes whether that is ready. */
export async function setOnline(cluster: TestCluster, pool: string, isOnline: boolean) {
  const lastTransitionTime = new Date().toISOString();
  const conditions = [{ type: 'Ready', status: isOnline ? 'True' : 'Unknown', lastTransitionTime }];
  const metadata = { name: pool, labels: { 'apps.openyurt.io/nodepool': pool } };
  const node = { metadata, status: { conditions } };
  const { status } = await cluster.request('POST', '/api/v1/nodes', node);
  if (status === 409) await cluster.request('PATCH', `/api/v1/nodes/${pool}/status`, node);
}

/** Stands in for the kubelets: starts every pod whose image is not tagged `bad`. Gives its end. */
export function runKubelets(cluster: TestCluster): () => Promise<void> {
  let isRunning = true;
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  const running = (async () => {
    while (isRunning) {
      const { body } = await cluster.request(
        'GET',
        '/api/v1/pods?fieldSelector=status.phase=Pending',
      );
      for (const pod of body.items.filter((each: any) => !imageOf(each).endsWith(':bad'))) {
        const path = `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}/status`;
        await cluster.request('PATCH', path, { metadata: { uid: pod.metadata.uid }, status });
      }
      await sleep(200);
    }
  })();
  return () => {
    isRunning = false;
    return running;
  };
}
