import type { PodSecurityContext, PodSpec, SecurityContext } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkChoice, checkEnum, checkRange, checkUnique, largestInt32 } from '../field-checks.js';
import type { Field } from '../field.js';
import { longestSubdomain } from '../names.js';
import type { PodContainer, PodContext } from './context.js';
import { checkProfiles } from './profiles.js';
import { checkWindowsOptions } from './windows.js';

export const hostNamespaceFields = ['hostNetwork', 'hostPID', 'hostIPC'] as const;
const sysctlName = /^[a-z0-9](?:[\w-]*[a-z0-9])?(?:[./][a-z0-9](?:[\w-]*[a-z0-9])?)*$/;
const ipcSysctl =
  /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/;

export function checkSecurity(pod: PodContext, field: Field): void {
  const { spec, containers } = pod;
  if (spec.securityContext)
    checkPodContext(spec.securityContext, field.at('securityContext'), spec);
  for (const entry of containers) {
    const { securityContext } = entry.container;
    if (securityContext) {
      checkContainerContext(securityContext, entry.field.at('securityContext'), spec);
    }
  }
  checkNamespaces(pod, field);
  if (spec.os?.name !== 'windows') checkNonRoot(pod, field);
}

function checkCommonContext(context: PodSecurityContext | SecurityContext, field: Field): void {
  checkId(context.runAsUser, field.at('runAsUser'));
  checkId(context.runAsGroup, field.at('runAsGroup'));
  checkProfiles(context, field);
  if (context.windowsOptions) {
    checkWindowsOptions(context.windowsOptions, field.at('windowsOptions'));
  }
}

function checkId(id: number | undefined, field: Field): void {
  checkRange(id, field, 0, largestInt32);
}

function checkPodContext(context: PodSecurityContext, field: Field, spec: PodSpec): void {
  const { fsGroupChangePolicy, supplementalGroupsPolicy, seLinuxChangePolicy, sysctls } = context;
  checkCommonContext(context, field);
  checkId(context.fsGroup, field.at('fsGroup'));
  field.each('supplementalGroups', context.supplementalGroups, checkId);
  if (field.has('ConfigurableFSGroupPolicy')) {
    checkEnum(fsGroupChangePolicy, field.at('fsGroupChangePolicy'), 'PodSecurityContext');
  }
  if (field.has('SupplementalGroupsPolicy')) {
    checkEnum(supplementalGroupsPolicy, field.at('supplementalGroupsPolicy'), 'PodSecurityContext');
  }
  if (seLinuxChangePolicy !== undefined && field.has('SELinuxChangePolicy')) {
    const choices = field.has('SELinuxMount') ? ['Recursive', 'MountOption'] : ['Recursive'];
    checkChoice(seLinuxChangePolicy, field.at('seLinuxChangePolicy'), choices);
  }
  if (sysctls === undefined) return;
  const seen = new Map<string, Field>();
  field.each('sysctls', sysctls, ({ name }, item) =>
    checkSysctl(name, item.at('name'), spec, seen),
  );
}

function checkSysctl(
  name: string | undefined,
  field: Field,
  spec: PodSpec,
  seen: Map<string, Field>,
): void {
  if (!name) {
    field.missing('Name the kernel parameter.');
    return;
  }
  const hasStrayCharacter =
    /[A-Z]/.test(name) || (name.includes('/') && !field.has('slashesInSysctlNames'));
  if (name.length > longestSubdomain || hasStrayCharacter || !sysctlName.test(name)) {
    const message = `${quote(name)} cannot name a sysctl. Write it as "net.core.somaxconn", with the setting in "value".`;
    field.report('invalid-sysctl', message);
  } else if (checkUnique(name, field, seen, 'sysctl')) {
    const isOfHost =
      (spec.hostNetwork && /^net[./]/.test(name)) || (spec.hostIPC && ipcSysctl.test(name));
    if (!isOfHost) return;
    const key = name.startsWith('net') ? 'hostNetwork' : 'hostIPC';
    const message = `With ${quote(key)}, the sysctl ${quote(name)} would change the node itself. Set it on the node, or turn ${quote(key)} off.`;
    // Older servers leave this refusal to the kubelet.
    const details = field.has('hostSysctlsAreChecked') ? {} : ({ severity: 'warning' } as const);
    field.report('invalid-sysctl', message, details);
  }
}

function checkContainerContext(context: SecurityContext, field: Field, spec: PodSpec): void {
  const { privileged, procMount } = context;
  checkCommonContext(context, field);
  if (privileged && !field.has('privilegedContainers')) {
    const message = 'Privileged containers are not allowed. Grant single capabilities instead.';
    field.at('privileged').report('forbidden-field', message);
  }
  if (context.allowPrivilegeEscalation === false) {
    const isAdmin = context.capabilities?.add?.includes('CAP_SYS_ADMIN') === true;
    if (privileged === true || isAdmin) {
      const cause = privileged ? 'A privileged container' : 'A container with "CAP_SYS_ADMIN"';
      const message = `${cause} can always gain privileges. Remove "allowPrivilegeEscalation: false", or that privilege.`;
      field.at('allowPrivilegeEscalation').report('conflicting-privileges', message);
    }
  }
  if (procMount === undefined || !field.has('ProcMountType')) return;
  checkEnum(procMount, field.at('procMount'), 'SecurityContext');
  if (procMount === 'Unmasked' && spec.hostUsers !== false) {
    const message =
      'An unmasked /proc needs a user namespace. Set "hostUsers: false" on the pod, or remove "procMount".';
    field.at('procMount').report('namespace-conflict', message);
  }
}

function checkNamespaces({ spec, containers }: PodContext, field: Field): void {
  if (spec.shareProcessNamespace && spec.hostPID) {
    const message =
      'With "hostPID", the containers already share the processes of the node. Remove "shareProcessNamespace" or "hostPID".';
    field.at('shareProcessNamespace').report('namespace-conflict', message);
  }
  if (spec.hostUsers !== false || !field.has('UserNamespacesSupport')) return;
  const conflicts = hostNamespaceFields.filter((key) => spec[key]).map((key) => field.at(key));
  if (field.has('userNamespacesExcludeDevices')) {
    const users = containers.filter(({ container }) => container.volumeDevices?.length);
    conflicts.push(...users.map((user) => user.field.at('volumeDevices')));
  }
  for (const conflict of conflicts) {
    const message = `A pod with "hostUsers: false" cannot use ${quote(conflict.key)}. Remove one of the two.`;
    conflict.report('namespace-conflict', message);
  }
}

function checkNonRoot({ spec, containers }: PodContext, field: Field): void {
  const shared = spec.securityContext;
  const isContradicted = ({ container: { securityContext: own } }: PodContainer): boolean =>
    (own?.runAsUser ?? shared?.runAsUser) === 0 &&
    (own?.runAsNonRoot ?? shared?.runAsNonRoot) === true;
  if (!containers.some(isContradicted)) return;
  const owners = containers
    .filter(isContradicted)
    .map((entry) => (entry.container.securityContext?.runAsUser === 0 ? entry.field : field));
  for (const owner of new Set(owners)) {
    const message =
      'User 0 is root, which "runAsNonRoot" forbids, so the kubelet will not start the container. Choose another user, or set "runAsNonRoot: false" on the container.';
    owner.at('securityContext', 'runAsUser').report('runs-as-root', message);
  }
}
