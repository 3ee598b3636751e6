import type { Container, LifecycleHandler, PodSpec, Probe } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { defaultGracePeriod } from '../defaults.js';
import { checkChoice, checkOneOf, checkRange } from '../fields.js';
import type { Site } from '../site.js';
import { checkPortNumber, checkPortReference } from './ports.js';

const probeFields = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;
const timings = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'failureThreshold',
] as const;
const probeActions = {
  fields: ['exec', 'httpGet', 'tcpSocket', 'grpc'],
} as const;
const hookActions = {
  fields: ['exec', 'httpGet', 'tcpSocket', 'sleep'],
  gates: { sleep: 'PodLifecycleSleepAction' },
} as const;

export function checkProbes(container: Container, containerSite: Site): void {
  for (const field of probeFields) {
    const probe = container[field];
    if (probe === undefined) continue;
    const site = containerSite.at(field);
    const action = checkOneOf(probe, site, probeActions);
    if (action === 'grpc') checkPortNumber(probe.grpc?.port, site.at('grpc', 'port'));
    else if (action !== undefined) checkAction(probe, action, site.at(action), container);
    for (const timing of timings) checkRange(probe[timing], site.at(timing), 0);
    if (field === 'readinessProbe') checkReadinessProbe(probe, site);
    else checkRestartingProbe(probe, site);
  }
}

function checkReadinessProbe(probe: Probe, site: Site): void {
  checkRange(probe.successThreshold, site.at('successThreshold'), 0);
  if (probe.terminationGracePeriodSeconds !== undefined) {
    const grace = site.at('terminationGracePeriodSeconds');
    const message =
      'A readiness probe never stops the container, so it takes no grace period. Remove it.';
    grace.report('invalid-probe', message, { anchor: 'key', repair: grace.removal() });
  }
}

function checkRestartingProbe(probe: Probe, site: Site): void {
  if (probe.successThreshold && probe.successThreshold !== 1) {
    const threshold = site.at('successThreshold');
    const message = `The "successThreshold" of a ${site.field} can only be 1. Set it to 1, or remove it.`;
    threshold.report('invalid-probe', message, { repair: threshold.changeTo(1) });
  }
  if (site.has('ProbeTerminationGracePeriod')) {
    checkRange(probe.terminationGracePeriodSeconds, site.at('terminationGracePeriodSeconds'), 1);
  }
}

export function checkLifecycle(container: Container, containerSite: Site, pod: PodSpec): void {
  for (const field of ['postStart', 'preStop'] as const) {
    const hook = container.lifecycle?.[field];
    if (hook === undefined) continue;
    const site = containerSite.at('lifecycle', field);
    const action = checkOneOf(hook, site, hookActions);
    if (action === 'sleep') checkSleep(hook.sleep?.seconds ?? 0, site.at('sleep', 'seconds'), pod);
    else if (action !== undefined) checkAction(hook, action, site.at(action), container);
  }
}

function checkSleep(seconds: number, site: Site, pod: PodSpec): void {
  const grace = pod.terminationGracePeriodSeconds ?? defaultGracePeriod;
  if (checkRange(seconds, site, site.has('zeroSleep') ? 0 : 1) && seconds > grace) {
    const message = `A sleep of ${seconds} seconds outlasts the pod's grace period of ${grace}. Shorten it, or raise "terminationGracePeriodSeconds".`;
    site.report('sleep-outlasts-grace-period', message);
  }
}

function checkAction(
  { exec, httpGet, tcpSocket }: Probe | LifecycleHandler,
  action: 'exec' | 'httpGet' | 'tcpSocket',
  site: Site,
  container: Container,
): void {
  if (action === 'exec') {
    if (!exec?.command?.length) site.at('command').missing('List the program and its arguments.');
  } else if (action === 'tcpSocket') {
    checkPortReference(tcpSocket?.port, site.at('port'), container);
  } else if (httpGet !== undefined) {
    checkPortReference(httpGet.port, site.at('port'), container);
    if (httpGet.scheme) {
      checkChoice(httpGet.scheme, site.at('scheme'), choicesOf('HTTPGetAction', 'scheme'));
    }
    site.each('httpHeaders', httpGet.httpHeaders, ({ name }, header) =>
      checkHeaderName(name, header.at('name')),
    );
  }
}

function checkHeaderName(name: string | undefined, site: Site): void {
  if (!name) site.missing('Name the header.');
  else if (/[^A-Za-z0-9-]/.test(name)) {
    site.report(
      'invalid-name',
      `${quote(name)} cannot name an HTTP header. Use only letters, digits and "-".`,
    );
  }
}
