import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Settings } from '@yurt-toolkit/core/model';
import { latestRelease, type Runtime } from '@yurt-toolkit/schemas';
import { groupOf, isOpenYurtGroup } from '../api/objects.js';
import { isScaledDown } from '../target/manager.js';
import { isEmbeddedKind } from '../target/selection.js';
import type { Upstream } from '../target/upstream.js';

export const dropConversionCommand = 'kubectl yurt install --no-conversion';
export const runControllerCommand = 'kubectl yurt run-controller';

export function installCommand(runtime: Settings['openyurt']): string {
  return `kubectl yurt install${filesOf(runtime)}`;
}

export function upgradeCommand(runtime: Settings['openyurt']): string {
  return `kubectl yurt install --upgrade${filesOf(runtime)}`;
}

/** With OpenYurt's manager gone, our CRD does without its webhook; other kinds need it back. */
export function conversionRepair(kind: string, runtime: Settings['openyurt']): string {
  if (isEmbeddedKind(kind)) return upgradeCommand('embedded');
  return `helm upgrade --install yurt-manager ${chartOf(runtime)} -n kube-system`;
}

function filesOf(runtime: Settings['openyurt']): string {
  return runtime === 'embedded' ? '' : ` -f ${chartOf(runtime)}/crds`;
}

/** A release's chart, in a checkout of its source. */
function chartOf(runtime: Settings['openyurt']): string {
  const release = runtime === 'auto' || runtime === 'embedded' ? latestRelease : runtime;
  return `openyurt-${release}/charts/${release === '0.6' ? 'yurt-app-manager' : 'yurt-manager'}`;
}

/** A kubectl command on one object. The server allows nothing in these names that a shell reads. */
export function kubectl(verb: string, { apiVersion, kind, metadata }: LiveObject): string {
  const group = groupOf(apiVersion);
  const type = kind.toLowerCase() + (isOpenYurtGroup(group) ? `.${group}` : '');
  const namespace = metadata.namespace === undefined ? '' : ` -n ${metadata.namespace}`;
  return `kubectl ${verb} ${type} ${metadata.name}${namespace}`;
}

export function statusCommand({ kind, metadata }: LiveObject): string {
  return `kubectl yurt status ${kind.toLowerCase()}/${metadata.name} -n ${metadata.namespace ?? ''}`;
}

/** Prints what some objects become for a runtime. `exportCommand` prints them as they are. */
export function migration(exportCommand: string, runtime: Runtime): string {
  return `${exportCommand} | kubectl yurt migrate --to ${runtime} -f -`;
}

/** Gets an installed manager going again. */
export function reviveCommand({ manager }: Upstream): string | undefined {
  if (manager === undefined) return undefined;
  const verb = isScaledDown(manager) ? 'scale --replicas=1' : 'rollout restart';
  return kubectl(verb, manager.deployment);
}
