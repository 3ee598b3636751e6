import type { Container } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkEnumOrEmpty, checkRequiredChoice, checkUnique } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkImage } from '../images.js';
import { checkUniqueLabel } from '../names.js';
import { type PodContainer, type PodContext, probeFields } from '../pod/context.js';
import type { Volumes } from '../volumes/volumes.js';
import { checkEnvironment } from './environment.js';
import { checkMounts } from './mounts.js';
import { checkPorts } from './ports.js';
import { checkLifecycle, checkProbes } from './probes.js';
import { checkClaimUses, checkResources } from './resources.js';

const longRunningFields = [...probeFields, 'lifecycle'] as const;
const resizeRestarts = ['NotRequired', 'RestartContainer'];

export function checkContainers(pod: PodContext, volumes: Volumes): void {
  checkNames(pod);
  const sharedHostPorts = new Map<string, Field>();
  for (const entry of pod.containers) {
    const { container, field, role } = entry;
    checkImage(container.image, field.at('image'));
    for (const key of ['imagePullPolicy', 'terminationMessagePolicy'] as const) {
      checkEnumOrEmpty(container[key], field.at(key), 'Container');
    }
    // Init containers are taken to run one at a time, so each has the host's ports to itself.
    checkPorts(entry, pod, role === 'regular' ? sharedHostPorts : new Map<string, Field>());
    checkEnvironment(container, field);
    checkMounts(container, field, volumes);
    checkResources(container.resources, field.at('resources'), 'container');
    checkClaimUses(container.resources?.claims, field.at('resources'), pod.spec);
    checkRestartPolicy(entry);
    checkResizePolicy(entry, pod);
    if (role === 'init') checkRunsToCompletion(container, field);
    else {
      checkProbes(container, field);
      checkLifecycle(container, field, pod.spec);
    }
  }
}

/** Where an init container and a regular one share a name, the init container is reported. */
function checkNames({ containers }: PodContext): void {
  const names = new Map<string, Field>();
  for (const isRegular of [true, false]) {
    for (const { container, field, role } of containers) {
      if ((role === 'regular') === isRegular) {
        checkUniqueLabel(container.name, field.at('name'), names, 'container name');
      }
    }
  }
}

function checkRestartPolicy({ container, field, role }: PodContainer): void {
  if (container.restartPolicy === undefined || role === 'sidecar') return;
  if (role === 'init' && !field.has('SidecarContainers')) return;
  const message =
    role === 'init'
      ? 'The only "restartPolicy" of an init container is "Always", which makes it a sidecar. Use that, or remove it.'
      : 'Only an init container has its own "restartPolicy". Remove it: that of the pod applies.';
  const severity = field.has('strayRestartPoliciesAreDropped') ? 'warning' : 'error';
  field.at('restartPolicy').report('invalid-restart-policy', message, { severity });
}

function checkResizePolicy({ container, field, role }: PodContainer, { spec }: PodContext): void {
  const { resizePolicy } = container;
  if (!resizePolicy?.length || !field.has('InPlacePodVerticalScaling')) return;
  if (role !== 'regular' && !field.has('sidecarResizePolicy')) {
    const message = 'An init container takes no "resizePolicy". Remove it.';
    field.at('resizePolicy').report('forbidden-field', message);
    return;
  }
  const seen = new Map<string, Field>();
  field.each('resizePolicy', resizePolicy, ({ resourceName = '', restartPolicy }, item) => {
    if (checkRequiredChoice(resourceName, item.at('resourceName'), ['cpu', 'memory'])) {
      checkUnique(resourceName, item.at('resourceName'), seen, 'resource');
    }
    checkRequiredChoice(restartPolicy, item.at('restartPolicy'), resizeRestarts);
    if (restartPolicy === 'RestartContainer' && spec.restartPolicy === 'Never') {
      const message =
        'A pod that never restarts cannot restart a container to resize it. Use "NotRequired".';
      item.at('restartPolicy').report('invalid-restart-policy', message);
    }
  });
}

function checkRunsToCompletion(container: Container, field: Field): void {
  for (const key of longRunningFields) {
    if (container[key] === undefined) continue;
    const sidecar = field.has('SidecarContainers')
      ? ', or add "restartPolicy: Always" to make a sidecar'
      : '';
    const message = `An init container runs once and takes no ${quote(key)}. Remove it${sidecar}.`;
    field.at(key).report('forbidden-field', message);
  }
}
