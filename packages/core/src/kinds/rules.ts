import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import { checkDevice, checkDockPool, checkManaged } from './device/rules.js';
import { checkDeviceProfile } from './device/rules-profile.js';
import { checkGatewayAdmission, checkGatewayUpdate } from './gateway/rules.js';
import {
  checkExtraCidrs,
  checkGatewayElection,
  checkGatewayMembers,
} from './gateway/rules-operation.js';
import { checkIngress } from './ingress/rules.js';
import { checkNodeBucket, checkPoolService } from './node-bucket/rules.js';
import {
  checkHostNetwork,
  checkNodeSettings,
  checkOverwrittenPoolFields,
  checkPoolType,
} from './node-pool/rules.js';
import { checkLeaders } from './node-pool/rules-leaders.js';
import { checkPoolUpdate } from './node-pool/rules-update.js';
import {
  checkAdminUpdate,
  checkIgnoredSettings,
  checkPlatform,
  checkSharedFramework,
} from './platform-admin/rules.js';
import { checkComponents } from './platform-admin/rules-components.js';
import { checkAdminPools, checkRemovedPools } from './platform-admin/rules-pools.js';
import {
  checkAdditions,
  checkCatalogue,
  checkFramework,
  checkRegistry,
} from './platform-admin/rules-sources.js';
import { checkConversionLosses } from './shared/conversion/rules.js';
import type { Rule } from './shared/rule.js';
import {
  checkManifestName,
  checkMaxUnavailable,
  checkSetName,
  checkSimilarNames,
  checkStaticSetAdmission,
  checkStaticSetUpdate,
} from './static-set/rules.js';
import { checkPodIdentity, checkStaticPod } from './static-set/rules-pod.js';

export const resourceRules: { readonly [K in Kind]?: readonly Rule<ResourceOfKind<K>>[] } = {
  NodePool: [
    checkPoolType,
    checkNodeSettings,
    checkOverwrittenPoolFields,
    checkHostNetwork,
    checkLeaders,
    checkConversionLosses,
    checkPoolUpdate,
  ],
  NodeBucket: [checkNodeBucket],
  YurtStaticSet: [
    checkStaticSetAdmission,
    checkManifestName,
    checkMaxUnavailable,
    checkPodIdentity,
    checkStaticPod,
    checkSetName,
    checkSimilarNames,
    checkStaticSetUpdate,
  ],
  YurtIngress: [checkIngress],
  PlatformAdmin: [
    checkPlatform,
    checkAdminPools,
    checkComponents,
    checkCatalogue,
    checkFramework,
    checkAdditions,
    checkRegistry,
    checkIgnoredSettings,
    checkSharedFramework,
    checkAdminUpdate,
    checkRemovedPools,
  ],
  Device: [checkDockPool, checkManaged, checkDevice],
  DeviceService: [checkDockPool, checkManaged],
  DeviceProfile: [checkDockPool, checkDeviceProfile],
  Gateway: [
    checkGatewayAdmission,
    checkGatewayMembers,
    checkGatewayElection,
    checkExtraCidrs,
    checkGatewayUpdate,
  ],
  PoolService: [checkPoolService],
};
