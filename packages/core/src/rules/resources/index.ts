import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import type { Rule } from '../rule.js';
import { checkConversionLosses } from './conversion-losses.js';
import { checkDeviceProfile } from './device-profile.js';
import { checkDevice, checkDockPool, checkManaged } from './devices.js';
import { checkGatewayAdmission, checkGatewayUpdate } from './gateway.js';
import { checkExtraCidrs, checkGatewayElection, checkGatewayMembers } from './gateway-operation.js';
import { checkNodeBucket, checkPoolService } from './generated-kinds.js';
import { checkIngress } from './ingress.js';
import {
  checkHostNetwork,
  checkNodeSettings,
  checkOverwrittenPoolFields,
  checkPoolType,
} from './node-pool.js';
import { checkLeaders } from './node-pool-leaders.js';
import { checkPoolUpdate } from './node-pool-update.js';
import {
  checkAdminUpdate,
  checkIgnoredSettings,
  checkPlatform,
  checkSharedFramework,
} from './platform-admin.js';
import { checkComponents } from './platform-admin-components.js';
import { checkAdminPools, checkRemovedPools } from './platform-admin-pools.js';
import {
  checkAdditions,
  checkCatalogue,
  checkFramework,
  checkRegistry,
} from './platform-admin-sources.js';
import { checkPodIdentity, checkStaticPod } from './static-pod.js';
import {
  checkManifestName,
  checkMaxUnavailable,
  checkSetName,
  checkSimilarNames,
  checkStaticSetAdmission,
  checkStaticSetUpdate,
} from './static-set.js';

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
