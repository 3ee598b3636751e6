import type { Settings } from '@yurt-toolkit/core/model';
import { latestRelease } from '@yurt-toolkit/schemas';
import { groupOf, type LiveObject } from '../api/objects.js';
import { isScaledDown, type Upstream } from '../install/upstream.js';

export const dropConversionCommand = 'kubectl yurt install --upgrade --no-conversion';
export const runControllerCommand = 'kubectl yurt run-controller';

export function installCommand(runtime: Settings['openyurt']): string {
  return `kubectl yurt install${filesOf(runtime)}`;
}

export function upgradeCommand(runtime: Settings['openyurt']): string {
  return `kubectl yurt install --upgrade${filesOf(runtime)}`;
}

/** A release's CRDs, in a checkout of its source. */
function filesOf(runtime: Settings['openyurt']): string {
  if (runtime === 'embedded') return '';
  const release = runtime === 'auto' ? latestRelease : runtime;
  const chart = release === '0.6' ? 'yurt-app-manager' : 'yurt-manager';
  return ` -f openyurt-${release}/charts/${chart}/crds`;
}

/** A kubectl command on one object. The server allows nothing in these names that a shell reads. */
export function kubectl(verb: string, { apiVersion, kind, metadata }: LiveObject): string {
  const group = groupOf(apiVersion);
  const type = kind.toLowerCase() + (group.endsWith('.openyurt.io') ? `.${group}` : '');
  const namespace = metadata.namespace === undefined ? '' : ` -n ${metadata.namespace}`;
  return `kubectl ${verb} ${type} ${metadata.name}${namespace}`;
}

/** Gets an installed manager going again. */
export function reviveCommand({ manager }: Upstream): string | undefined {
  if (manager === undefined) return undefined;
  const verb = isScaledDown(manager) ? 'scale --replicas=1' : 'rollout restart';
  return kubectl(verb, manager.deployment);
}
