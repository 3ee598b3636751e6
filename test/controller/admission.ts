import { until } from '../harness/until.js';
import { alphaSet, betaSet, nodePool, template, topologyPool } from './resources.js';
import type { TestNamespace } from './namespace.js';

/** An API server takes a moment to learn of webhooks. Waits until it calls all three of ours. */
export async function untilWebhooksAreCalled(ns: TestNamespace): Promise<void> {
  const bare = { ...nodePool('probe'), spec: undefined };
  const deploymentTemplate = template({ ports: [{ containerPort: 70_000 }] });
  const broken = betaSet({ pools: ['north'] }, { deploymentTemplate });
  const old = alphaSet([topologyPool('north')]);
  await until('defaults are added', async () => (await ns.dryRun(bare)).metadata?.labels);
  await until('faults are denied', async () => /denied/.test((await ns.dryRun(broken)).message));
  await until('versions are converted', async () => (await ns.dryRun(old)).kind === old.kind);
}
