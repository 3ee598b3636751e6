// The Pod Security Standards. See https://kubernetes.io/docs/concepts/security/pod-security-standards/
import type { PodSecurityContext, PodTemplateSpec, SecurityContext } from '@yurt-toolkit/schemas';
import { quote, type Repair, type SecurityStandard } from '../../model/index.js';
import type { Field } from '../field.js';
import { hookFields, listContainers, type PodContainer, probeFields } from '../pod/context.js';
import { appArmorAnnotation, podSeccompAnnotation, seccompAnnotation } from '../pod/profiles.js';
import { hostNamespaceFields } from '../pod/security.js';

/** Something that a standard does not allow. */
export interface Violation {
  readonly field: Field;
  /** Follows the name of the standard: `forbids privileged containers`. */
  readonly demand: string;
  readonly advice: string;
  readonly repair?: Repair | undefined;
}

interface Pod {
  readonly template: PodTemplateSpec;
  /** The place of the template. */
  readonly field: Field;
  readonly containers: readonly PodContainer[];
  readonly version: number;
  readonly isRestricted: boolean;
  /** Whether the demands of `restricted` that only make sense on Linux apply. */
  readonly isRestrictedLinux: boolean;
}

type Control = (pod: Pod) => Iterable<Violation>;

/** The first version of the standards with each change. */
const since = {
  noEscalation: 8,
  seccompFields: 19,
  droppedCapabilities: 22,
  nonRootUser: 23,
  windowsExceptions: 25,
  probeHosts: 34,
  userNamespaceExceptions: 35,
};

const defaultCapabilities = new Set([
  ...['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD'],
  ...['NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'],
]);

const restrictedVolumeFields = new Set([
  ...['name', 'configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image'],
  ...['persistentVolumeClaim', 'projected', 'secret'],
]);

const seLinuxTypesSince = new Map([
  ['container_t', 0],
  ['container_init_t', 0],
  ['container_kvm_t', 0],
  ['container_engine_t', 31],
]);

const safeSysctlsSince = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
  ['net.ipv4.tcp_notsent_lowat', 37],
  ['net.ipv4.tcp_slow_start_after_idle', 37],
]);

const baseline: readonly Control[] = [
  hostNamespaces,
  hostPorts,
  probeHosts,
  volumeTypes,
  privileges,
  addedCapabilities,
  unconfinedProfiles,
  profileAnnotations,
  seLinuxOptions,
  sysctls,
];
const restricted: readonly Control[] = [...baseline, rootUser, linuxContainers, seccompProfile];

/** `field` is the place of the template. A server knows no version of a standard past its own. */
export function violationsOf(
  template: PodTemplateSpec,
  field: Field,
  { level, version }: SecurityStandard,
): Violation[] {
  const { spec } = template;
  if (level === 'privileged' || spec === undefined) return [];
  const isRestricted = level === 'restricted';
  const isExcepted = spec.os?.name === 'windows' && version >= since.windowsExceptions;
  const containers = listContainers(spec, field.at('spec'));
  const isRestrictedLinux = isRestricted && !isExcepted;
  const pod = { template, field, containers, version, isRestricted, isRestrictedLinux };
  return (isRestricted ? restricted : baseline).flatMap((control) => [...control(pod)]);
}

function forbidden(field: Field, what: string, advice = 'Remove it'): Violation {
  return { field, demand: `forbids ${what}`, advice };
}

/** The pod's security context, and then each container's. */
function securityContexts(pod: Pod): [PodSecurityContext & SecurityContext, Field][] {
  const holders = [
    { container: pod.template.spec, field: pod.field.at('spec') },
    ...pod.containers,
  ];
  return holders.map(({ container, field }) => [
    container?.securityContext ?? {},
    field.at('securityContext'),
  ]);
}

function hasOwnUsers({ template, version }: Pod): boolean {
  return template.spec?.hostUsers === false && version >= since.userNamespaceExceptions;
}

function* hostNamespaces({ template, field }: Pod): Iterable<Violation> {
  for (const key of hostNamespaceFields) {
    if (template.spec?.[key] === true) yield forbidden(field.at('spec', key), quote(key));
  }
}

function* hostPorts({ containers }: Pod): Iterable<Violation> {
  for (const { container, field } of containers) {
    for (const [index, { hostPort }] of (container.ports ?? []).entries()) {
      if (!hostPort) continue;
      yield forbidden(field.at('ports', index, 'hostPort'), 'host ports', 'Use a Service');
    }
  }
}

function* probeHosts({ containers, version }: Pod): Iterable<Violation> {
  if (version < since.probeHosts) return;
  for (const { container, field } of containers) {
    const handlers = [
      ...probeFields.map((key) => [container[key], field.at(key)] as const),
      ...hookFields.map((key) => [container.lifecycle?.[key], field.at('lifecycle', key)] as const),
    ];
    for (const [handler, place] of handlers) {
      for (const action of ['httpGet', 'tcpSocket'] as const) {
        if (!handler?.[action]?.host) continue;
        yield forbidden(place.at(action, 'host'), 'a "host" in probes and hooks');
      }
    }
  }
}

function* volumeTypes({ template, field, isRestricted }: Pod): Iterable<Violation> {
  for (const [index, volume] of (template.spec?.volumes ?? []).entries()) {
    const type = Object.keys(volume).find((key) =>
      isRestricted ? !restrictedVolumeFields.has(key) : key === 'hostPath',
    );
    if (type === undefined) continue;
    const place = field.at('spec', 'volumes').at(index, type);
    yield forbidden(place, `${quote(type)} volumes`, 'Use a persistentVolumeClaim');
  }
}

function* privileges(pod: Pod): Iterable<Violation> {
  const mayUnmask = hasOwnUsers(pod) && !pod.isRestricted;
  for (const [{ privileged, windowsOptions, procMount }, field] of securityContexts(pod)) {
    if (privileged === true) yield forbidden(field.at('privileged'), 'privileged containers');
    if (windowsOptions?.hostProcess === true && field.has('WindowsHostProcessContainers')) {
      yield forbidden(field.at('windowsOptions', 'hostProcess'), 'host processes');
    }
    if (procMount === 'Unmasked' && field.has('ProcMountType') && !mayUnmask) {
      yield forbidden(field.at('procMount'), 'an unmasked /proc');
    }
  }
}

function* addedCapabilities(pod: Pod): Iterable<Violation> {
  const isNarrowed = pod.isRestricted && pod.version >= since.droppedCapabilities;
  // On Windows the narrower list replaces the wider one, and is then not applied.
  if (isNarrowed && !pod.isRestrictedLinux) return;
  for (const [{ capabilities }, field] of securityContexts(pod)) {
    for (const [index, name] of (capabilities?.add ?? []).entries()) {
      if (isNarrowed ? name === 'NET_BIND_SERVICE' : defaultCapabilities.has(name)) continue;
      yield forbidden(field.at('capabilities', 'add', index), `the capability ${quote(name)}`);
    }
  }
}

function* unconfinedProfiles(pod: Pod): Iterable<Violation> {
  const advice = 'Use "RuntimeDefault" or "Localhost"';
  const readsSeccomp =
    pod.version >= since.seccompFields && pod.isRestricted === pod.isRestrictedLinux;
  for (const [{ appArmorProfile, seccompProfile }, field] of securityContexts(pod)) {
    if (appArmorProfile?.type === 'Unconfined') {
      yield forbidden(field.at('appArmorProfile', 'type'), 'running without AppArmor', advice);
    }
    if (seccompProfile?.type === 'Unconfined' && readsSeccomp) {
      yield forbidden(field.at('seccompProfile', 'type'), 'running without seccomp', advice);
    }
  }
}

function* profileAnnotations({ template, field, containers, version }: Pod): Iterable<Violation> {
  const isOfSeccomp = (key: string): boolean =>
    key === podSeccompAnnotation ||
    containers.some(({ container }) => key === seccompAnnotation + (container.name ?? ''));
  for (const [key, value] of Object.entries(template.metadata?.annotations ?? {})) {
    if (value !== 'unconfined') continue;
    if (key.startsWith(appArmorAnnotation) || (version < since.seccompFields && isOfSeccomp(key))) {
      const place = field.at('metadata', 'annotations', key);
      yield forbidden(place, 'unconfined containers', 'Use "runtime/default"');
    }
  }
}

function* seLinuxOptions(pod: Pod): Iterable<Violation> {
  for (const [{ seLinuxOptions: options = {} }, field] of securityContexts(pod)) {
    const { type } = options;
    if (type && pod.version < (seLinuxTypesSince.get(type) ?? Infinity)) {
      yield forbidden(field.at('seLinuxOptions', 'type'), `the SELinux type ${quote(type)}`);
    }
    for (const key of ['user', 'role'] as const) {
      if (options[key]) yield forbidden(field.at('seLinuxOptions', key), `an SELinux ${key}`);
    }
  }
}

function* sysctls({ template, field, version }: Pod): Iterable<Violation> {
  const list = field.at('spec', 'securityContext', 'sysctls');
  for (const [index, { name = '' }] of (template.spec?.securityContext?.sysctls ?? []).entries()) {
    if (version >= (safeSysctlsSince.get(name) ?? Infinity)) continue;
    yield forbidden(list.at(index, 'name'), `the sysctl ${quote(name)}`);
  }
}

function* rootUser(pod: Pod): Iterable<Violation> {
  if (hasOwnUsers(pod)) return;
  const contexts = securityContexts(pod);
  for (const [{ runAsNonRoot, runAsUser }, field] of contexts) {
    if (runAsNonRoot === false) {
      yield forbidden(field.at('runAsNonRoot'), 'running as root', 'Set it to true');
    }
    if (runAsUser === 0 && pod.version >= since.nonRootUser) {
      yield forbidden(field.at('runAsUser'), 'running as root', 'Use another user than 0');
    }
  }
  if (!isLeftOpen(pod, 'runAsNonRoot')) return;
  const field = pod.field.at('spec', 'securityContext', 'runAsNonRoot');
  const wantsRoot = contexts.some(([{ runAsUser }]) => runAsUser === 0);
  yield {
    field,
    demand: 'needs "runAsNonRoot: true"',
    advice: "Set it in the pod's securityContext",
    repair: wantsRoot ? undefined : field.setTo(true, 'Set "runAsNonRoot" to true'),
  };
}

function* linuxContainers({ containers, version, isRestrictedLinux }: Pod): Iterable<Violation> {
  for (const { container, field: holder } of isRestrictedLinux ? containers : []) {
    const { allowPrivilegeEscalation, privileged, capabilities } = container.securityContext ?? {};
    const name = quote(container.name ?? '');
    const advice = 'Set it in the securityContext of that container';
    if (version >= since.noEscalation && allowPrivilegeEscalation !== false) {
      const field = holder.at('securityContext', 'allowPrivilegeEscalation');
      // Kubernetes refuses the setting beside these.
      const isWanted =
        allowPrivilegeEscalation || privileged || capabilities?.add?.includes('CAP_SYS_ADMIN');
      const title = 'Set "allowPrivilegeEscalation" to false';
      const repair = isWanted ? undefined : field.setTo(false, title);
      const demand = `needs "allowPrivilegeEscalation: false" for ${name}`;
      yield { field, demand, advice, repair };
    }
    if (version >= since.droppedCapabilities && !capabilities?.drop?.includes('ALL')) {
      const field = holder.at('securityContext', 'capabilities', 'drop');
      const repair = field.setTo(['ALL'], 'Drop all capabilities');
      yield { field, demand: `needs "capabilities: {drop: [ALL]}" for ${name}`, advice, repair };
    }
  }
}

function* seccompProfile(pod: Pod): Iterable<Violation> {
  if (!pod.isRestrictedLinux || pod.version < since.seccompFields) return;
  if (!isLeftOpen(pod, 'seccompProfile')) return;
  const annotated = Object.keys(pod.template.metadata?.annotations ?? {}).some(
    (key) => key === podSeccompAnnotation || key.startsWith(seccompAnnotation),
  );
  if (annotated && !pod.field.has('seccompAnnotationsAreIgnored')) return;
  const field = pod.field.at('spec', 'securityContext', 'seccompProfile');
  yield {
    field,
    demand: 'needs a seccomp profile',
    advice: 'Set "seccompProfile: {type: RuntimeDefault}" in the pod\'s securityContext',
    repair: field.setTo({ type: 'RuntimeDefault' }, "Use the runtime's seccomp profile"),
  };
}

/** Whether some container gets the setting neither from itself nor from the pod. */
function isLeftOpen(
  { template, containers }: Pod,
  key: 'runAsNonRoot' | 'seccompProfile',
): boolean {
  return (
    template.spec?.securityContext?.[key] === undefined &&
    containers.some(({ container }) => container.securityContext?.[key] === undefined)
  );
}
