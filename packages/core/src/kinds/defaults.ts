import type { Resource, Target } from '@yurt-toolkit/schemas';
import { withGatewayDefaults } from './gateway/defaults.js';
import { withIngressDefaults } from './ingress/defaults.js';
import { withNodePoolDefaults } from './node-pool/defaults.js';
import { withPlatformAdminDefaults } from './platform-admin/defaults.js';
import { withWorkloadDefaults } from './shared/render/defaults.js';
import { withStaticSetDefaults } from './static-set/defaults.js';

/**
 * The resource as the target's defaulting leaves it on creation, in the version that it was written
 * in. Idempotent. The result may share unchanged parts with the input.
 */
export function applyDefaults<R extends Resource>(resource: R, target: Target): R {
  return withDefaults(resource, target) as R;
}

function withDefaults(resource: Resource, target: Target): Resource {
  switch (resource.kind) {
    case 'YurtAppSet':
    case 'UnitedDeployment':
    case 'YurtAppDaemon':
      return withWorkloadDefaults(resource, target);
    case 'NodePool':
      return withNodePoolDefaults(resource, target);
    case 'YurtStaticSet':
      return withStaticSetDefaults(resource, target);
    case 'Gateway':
      return withGatewayDefaults(resource);
    case 'PlatformAdmin':
      return withPlatformAdminDefaults(resource, target);
    case 'YurtIngress':
      return withIngressDefaults(resource);
    default:
      return resource;
  }
}
