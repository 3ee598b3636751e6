import type { KindDefinition } from '../definition.js';
import type { Kind } from '../generated/types.js';
import { device, deviceProfile, deviceService } from './devices.js';
import { gateway } from './gateway.js';
import { nodeBucket } from './node-bucket.js';
import { nodePool } from './node-pool.js';
import { platformAdmin } from './platform-admin.js';
import { poolService } from './pool-service.js';
import { rolloutPlan } from './rollout-plan.js';
import { unitedDeployment } from './united-deployment.js';
import { yurtAppDaemon } from './yurt-app-daemon.js';
import { yurtAppOverrider } from './yurt-app-overrider.js';
import { yurtAppSet } from './yurt-app-set.js';
import { yurtIngress } from './yurt-ingress.js';
import { yurtStaticSet } from './yurt-static-set.js';

/** Every version of OpenYurt's kinds and of our own; a kind's versions are oldest first. */
export const definitions: readonly KindDefinition[] = [
  yurtAppSet,
  nodePool,
  yurtAppDaemon,
  yurtAppOverrider,
  yurtStaticSet,
  platformAdmin,
  device,
  deviceService,
  deviceProfile,
  gateway,
  poolService,
  nodeBucket,
  unitedDeployment,
  yurtIngress,
  rolloutPlan,
].flat();

/** The kinds that have a CRD and a controller in this product. Overriders act through those. */
export const embeddedKinds: readonly Kind[] = [
  'NodePool',
  'YurtAppSet',
  'YurtAppDaemon',
  'PlatformAdmin',
];

/** The kinds that make a workload for each of their pools. */
export const workloadKinds = ['YurtAppSet', 'YurtAppDaemon', 'UnitedDeployment'] as const;

export function isWorkloadKind(kind: string): boolean {
  return workloadKinds.some((one) => one === kind);
}

/** The newest version of the kind that `KIND`, `KIND.GROUP` or `KIND/NAME` names, as kubectl reads it. */
export function kindNamedBy(typed: string): KindDefinition | undefined {
  const [word = ''] = typed.toLowerCase().split(/[./]/);
  return definitions.findLast(({ kind, plural, shortNames }) =>
    [kind.toLowerCase(), plural, ...shortNames].includes(word),
  );
}

const byKind = new Map<string, KindDefinition[]>();
for (const definition of definitions) {
  byKind.set(definition.kind, [...definitionsOf(definition.kind), definition]);
}

export function findDefinition(apiVersion: string, kind: string): KindDefinition | undefined {
  return definitionsOf(kind).find((definition) => definition.apiVersion === apiVersion);
}

/** A kind's versions, oldest first. */
export function definitionsOf(kind: string): readonly KindDefinition[] {
  return byKind.get(kind) ?? [];
}
