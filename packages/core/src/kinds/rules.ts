import type { Kind, Resource, ResourceOfKind } from '@yurt-toolkit/schemas';
import { checkOverrider } from './app-overrider/rules.js';
import { deviceProfileRules, deviceRules, deviceServiceRules } from './device/rules.js';
import { operationRules } from './gateway/rules-operation.js';
import { gatewayRules } from './gateway/rules.js';
import { checkIngress } from './ingress/rules.js';
import { checkNodeBucket } from './node-bucket/rules.js';
import { checkLeaders } from './node-pool/rules-leaders.js';
import { checkPoolUpdate } from './node-pool/rules-update.js';
import { nodePoolRules } from './node-pool/rules.js';
import { checkComponents } from './platform-admin/rules-components.js';
import { checkComponentPods } from './platform-admin/rules-namespace.js';
import { adminPoolRules } from './platform-admin/rules-pools.js';
import { edgexSourceRules } from './platform-admin/rules-sources.js';
import { platformAdminRules } from './platform-admin/rules.js';
import { checkPoolService } from './pool-service/rules.js';
import { checkPlanReference } from './rollout-plan/rules-reference.js';
import { checkRolloutPlan } from './rollout-plan/rules.js';
import { checkMetadata } from './shared/checks.js';
import type { Rule, RuleContext } from './shared/rule.js';
import { checkWorkloadResource } from './shared/workload-rules/resource.js';
import { staticPodRules } from './static-set/rules-pod.js';
import { staticSetRules } from './static-set/rules.js';
import { checkWellKnownKeys } from './well-known-keys/rules.js';

const rulesByKind: { readonly [K in Kind]: readonly Rule<ResourceOfKind<K>>[] } = {
  YurtAppSet: [checkWorkloadResource, checkPlanReference],
  UnitedDeployment: [checkWorkloadResource, checkPlanReference],
  YurtAppDaemon: [checkWorkloadResource, checkPlanReference],
  YurtAppOverrider: [checkOverrider],
  NodePool: [...nodePoolRules, checkLeaders, checkPoolUpdate],
  NodeBucket: [checkNodeBucket],
  YurtStaticSet: [...staticSetRules, ...staticPodRules],
  YurtIngress: [checkIngress],
  PlatformAdmin: [
    ...platformAdminRules,
    ...adminPoolRules,
    checkComponents,
    ...edgexSourceRules,
    checkComponentPods,
  ],
  Device: deviceRules,
  DeviceService: deviceServiceRules,
  DeviceProfile: deviceProfileRules,
  Gateway: [...gatewayRules, ...operationRules],
  PoolService: [checkPoolService],
  RolloutPlan: [checkRolloutPlan],
};

export function runRules(resource: Resource, context: RuleContext): void {
  checkMetadata(resource, context);
  checkWellKnownKeys(resource, context);
  const rules = rulesByKind[resource.kind] as readonly Rule<Resource>[];
  for (const rule of rules) rule(resource, context);
}
