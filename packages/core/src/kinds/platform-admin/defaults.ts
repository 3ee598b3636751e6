import type { Target } from '@yurt-toolkit/schemas';
import type { PlatformAdmin } from './edgex/request.js';
import { defaultEdgexVersion } from './edgex/versions.js';

/**
 * 1.6 and 1.7 have these defaults but never register the webhook that applies them. They are
 * filled in for those releases too, since only a manifest that states them works there.
 */
export function withPlatformAdminDefaults(admin: PlatformAdmin, target: Target): PlatformAdmin {
  const version = admin.spec?.version || defaultEdgexVersion(target).name;
  return { ...admin, spec: { ...admin.spec, version, platform: admin.spec?.platform || 'edgex' } };
}
