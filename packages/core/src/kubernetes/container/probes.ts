import type { Container, LifecycleHandler, PodSpec, Probe } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { defaultGracePeriod } from '../defaults.js';
import { checkEnumOrEmpty, checkOneOf, checkRange } from '../field-checks.js';
import type { Field } from '../field.js';
import { hookFields, probeFields } from '../pod/context.js';
import { checkPortNumber, checkPortReference } from './ports.js';

const timings = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'failureThreshold',
] as const;
const probeActions = { fields: ['exec', 'httpGet', 'tcpSocket', 'grpc'] } as const;
const hookActions = {
  fields: ['exec', 'httpGet', 'tcpSocket', 'sleep'],
  gates: { sleep: 'PodLifecycleSleepAction' },
} as const;

export function checkProbes(container: Container, containerField: Field): void {
  for (const key of probeFields) {
    const probe = container[key];
    if (probe === undefined) continue;
    const field = containerField.at(key);
    const action = checkOneOf(probe, field, probeActions);
    if (action === 'grpc') checkPortNumber(probe.grpc?.port, field.at('grpc', 'port'));
    else if (action !== undefined) checkAction(probe, action, field.at(action), container);
    for (const timing of timings) checkRange(probe[timing], field.at(timing), 0);
    if (key === 'readinessProbe') checkReadinessProbe(probe, field);
    else checkRestartingProbe(probe, field);
  }
}

function checkReadinessProbe(probe: Probe, field: Field): void {
  checkRange(probe.successThreshold, field.at('successThreshold'), 0);
  if (probe.terminationGracePeriodSeconds !== undefined) {
    const grace = field.at('terminationGracePeriodSeconds');
    const message =
      'A readiness probe never stops the container, so it takes no grace period. Remove it.';
    grace.report('invalid-probe', message, { anchor: 'key', repair: grace.removal() });
  }
}

function checkRestartingProbe(probe: Probe, field: Field): void {
  if (probe.successThreshold && probe.successThreshold !== 1) {
    const threshold = field.at('successThreshold');
    const message = `The "successThreshold" of a ${field.key} can only be 1. Set it to 1, or remove it.`;
    threshold.report('invalid-probe', message, { repair: threshold.changeTo(1) });
  }
  if (field.has('ProbeTerminationGracePeriod')) {
    checkRange(probe.terminationGracePeriodSeconds, field.at('terminationGracePeriodSeconds'), 1);
  }
}

export function checkLifecycle(container: Container, containerField: Field, pod: PodSpec): void {
  for (const key of hookFields) {
    const hook = container.lifecycle?.[key];
    if (hook === undefined) continue;
    const field = containerField.at('lifecycle', key);
    const action = checkOneOf(hook, field, hookActions);
    if (action === 'sleep') checkSleep(hook.sleep?.seconds ?? 0, field.at('sleep', 'seconds'), pod);
    else if (action !== undefined) checkAction(hook, action, field.at(action), container);
  }
}

function checkSleep(seconds: number, field: Field, pod: PodSpec): void {
  const grace = pod.terminationGracePeriodSeconds ?? defaultGracePeriod;
  if (checkRange(seconds, field, field.has('zeroSleep') ? 0 : 1) && seconds > grace) {
    const message = `A sleep of ${seconds} seconds outlasts the pod's grace period of ${grace}. Shorten it, or raise "terminationGracePeriodSeconds".`;
    field.report('sleep-outlasts-grace-period', message);
  }
}

function checkAction(
  { exec, httpGet, tcpSocket }: Probe | LifecycleHandler,
  action: 'exec' | 'httpGet' | 'tcpSocket',
  field: Field,
  container: Container,
): void {
  if (action === 'exec') {
    if (!exec?.command?.length) field.at('command').missing('List the program and its arguments.');
  } else if (action === 'tcpSocket') {
    checkPortReference(tcpSocket?.port, field.at('port'), container);
  } else if (httpGet !== undefined) {
    checkPortReference(httpGet.port, field.at('port'), container);
    checkEnumOrEmpty(httpGet.scheme, field.at('scheme'), 'HTTPGetAction');
    field.each('httpHeaders', httpGet.httpHeaders, ({ name }, header) =>
      checkHeaderName(name, header.at('name')),
    );
  }
}

function checkHeaderName(name: string | undefined, field: Field): void {
  if (!name) field.missing('Name the header.');
  else if (/[^A-Za-z0-9-]/.test(name)) {
    const message = `${quote(name)} cannot name an HTTP header. Use only letters, digits and "-".`;
    field.report('invalid-name', message);
  }
}
