import type { Container } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRequiredChoice, checkUnique } from '../fields.js';
import { checkImage } from '../images.js';
import { checkUniqueLabel } from '../names.js';
import type { PodContainer, PodContext } from '../pod/context.js';
import type { Site } from '../site.js';
import type { Volumes } from '../volumes/volumes.js';
import { checkEnvironment } from './environment.js';
import { checkMounts } from './mounts.js';
import { checkPorts } from './ports.js';
import { checkLifecycle, checkProbes } from './probes.js';
import { checkClaimUses, checkResources } from './resources.js';

const longRunningFields = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle'] as const;

export function checkContainers(pod: PodContext, volumes: Volumes): void {
  checkNames(pod);
  const sharedHostPorts = new Map<string, Site>();
  for (const entry of pod.containers) {
    const { container, site, role } = entry;
    checkImage(container.image, site.at('image'));
    for (const field of ['imagePullPolicy', 'terminationMessagePolicy'] as const) {
      if (container[field]) {
        checkChoice(container[field], site.at(field), choicesOf('Container', field));
      }
    }
    // Init containers are taken to run one at a time, so each has the host's ports to itself.
    checkPorts(entry, pod, role === 'regular' ? sharedHostPorts : new Map<string, Site>());
    checkEnvironment(container, site);
    checkMounts(container, site, volumes);
    checkResources(container.resources, site.at('resources'), 'container');
    checkClaimUses(container.resources?.claims, site.at('resources'), pod.spec);
    checkRestartPolicy(entry);
    checkResizePolicy(entry, pod);
    if (role === 'init') checkRunsToCompletion(container, site);
    else {
      checkProbes(container, site);
      checkLifecycle(container, site, pod.spec);
    }
  }
}

/** Where an init container and a regular one share a name, the init container is reported. */
function checkNames({ containers }: PodContext): void {
  const names = new Map<string, Site>();
  for (const isRegular of [true, false]) {
    for (const { container, site, role } of containers) {
      if ((role === 'regular') === isRegular) {
        checkUniqueLabel(container.name, site.at('name'), names, 'container name');
      }
    }
  }
}

function checkRestartPolicy({ container, site, role }: PodContainer): void {
  if (container.restartPolicy === undefined || role === 'sidecar') return;
  if (role === 'init' && !site.has('SidecarContainers')) return;
  const message =
    role === 'init'
      ? 'The only "restartPolicy" of an init container is "Always", which makes it a sidecar. Use that, or remove it.'
      : 'Only an init container has its own "restartPolicy". Remove it: that of the pod applies.';
  const severity = site.has('strayRestartPoliciesAreDropped') ? 'warning' : 'error';
  site.at('restartPolicy').report('invalid-restart-policy', message, { severity });
}

function checkResizePolicy({ container, site, role }: PodContainer, { spec }: PodContext): void {
  if (!container.resizePolicy?.length || !site.has('InPlacePodVerticalScaling')) return;
  if (role !== 'regular' && !site.has('sidecarResizePolicy')) {
    const message = 'An init container takes no "resizePolicy". Remove it.';
    site.at('resizePolicy').report('forbidden-field', message);
    return;
  }
  const seen = new Map<string, Site>();
  site.each(
    'resizePolicy',
    container.resizePolicy,
    ({ resourceName = '', restartPolicy }, item) => {
      if (checkRequiredChoice(resourceName, item.at('resourceName'), ['cpu', 'memory'])) {
        checkUnique(resourceName, item.at('resourceName'), seen, 'resource');
      }
      checkRequiredChoice(restartPolicy, item.at('restartPolicy'), [
        'NotRequired',
        'RestartContainer',
      ]);
      if (restartPolicy === 'RestartContainer' && spec.restartPolicy === 'Never') {
        const message =
          'A pod that never restarts cannot restart a container to resize it. Use "NotRequired".';
        item.at('restartPolicy').report('invalid-restart-policy', message);
      }
    },
  );
}

function checkRunsToCompletion(container: Container, site: Site): void {
  for (const field of longRunningFields) {
    if (container[field] === undefined) continue;
    const sidecar = site.has('SidecarContainers')
      ? ', or add "restartPolicy: Always" to make a sidecar'
      : '';
    const message = `An init container runs once and takes no ${quote(field)}. Remove it${sidecar}.`;
    site.at(field).report('forbidden-field', message);
  }
}
