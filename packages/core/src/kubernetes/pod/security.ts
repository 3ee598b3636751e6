import type { PodSecurityContext, PodSpec, SecurityContext, Sysctl } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRange, checkUnique, largestInt32 } from '../fields.js';
import { longestSubdomain } from '../names.js';
import type { Site } from '../site.js';
import type { PodContainer, PodContext } from './context.js';
import { checkProfiles } from './profiles.js';
import { checkWindowsOptions } from './windows.js';

const hostNamespaces = ['hostNetwork', 'hostPID', 'hostIPC'] as const;
const sysctlName = /^[a-z0-9](?:[\w-]*[a-z0-9])?(?:[./][a-z0-9](?:[\w-]*[a-z0-9])?)*$/;
const ipcSysctl =
  /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/;

export function checkSecurity(pod: PodContext, site: Site): void {
  const { spec, containers } = pod;
  if (spec.securityContext) checkPodContext(spec.securityContext, site.at('securityContext'), spec);
  for (const entry of containers) {
    const { securityContext } = entry.container;
    if (securityContext) {
      checkContainerContext(securityContext, entry.site.at('securityContext'), spec);
    }
  }
  checkNamespaces(pod, site);
  if (spec.os?.name !== 'windows') checkNonRoot(pod, site);
}

function checkCommonContext(context: PodSecurityContext | SecurityContext, site: Site): void {
  checkId(context.runAsUser, site.at('runAsUser'));
  checkId(context.runAsGroup, site.at('runAsGroup'));
  checkProfiles(context, site);
  if (context.windowsOptions) {
    checkWindowsOptions(context.windowsOptions, site.at('windowsOptions'));
  }
}

function checkId(id: number | undefined, site: Site): void {
  checkRange(id, site, 0, largestInt32);
}

function checkPodContext(context: PodSecurityContext, site: Site, spec: PodSpec): void {
  const { fsGroupChangePolicy, supplementalGroupsPolicy, seLinuxChangePolicy, sysctls } = context;
  checkCommonContext(context, site);
  checkId(context.fsGroup, site.at('fsGroup'));
  site.each('supplementalGroups', context.supplementalGroups, checkId);
  if (fsGroupChangePolicy !== undefined && site.has('ConfigurableFSGroupPolicy')) {
    checkChoice(
      fsGroupChangePolicy,
      site.at('fsGroupChangePolicy'),
      choicesOf('PodSecurityContext', 'fsGroupChangePolicy'),
    );
  }
  if (supplementalGroupsPolicy !== undefined && site.has('SupplementalGroupsPolicy')) {
    const choices = choicesOf('PodSecurityContext', 'supplementalGroupsPolicy');
    checkChoice(supplementalGroupsPolicy, site.at('supplementalGroupsPolicy'), choices);
  }
  if (seLinuxChangePolicy !== undefined && site.has('SELinuxChangePolicy')) {
    const choices = site.has('SELinuxMount') ? ['Recursive', 'MountOption'] : ['Recursive'];
    checkChoice(seLinuxChangePolicy, site.at('seLinuxChangePolicy'), choices);
  }
  if (sysctls === undefined) return;
  const seen = new Map<string, Site>();
  site.each('sysctls', sysctls, (sysctl, item) => checkSysctl(sysctl, item.at('name'), spec, seen));
}

function checkSysctl({ name }: Sysctl, site: Site, spec: PodSpec, seen: Map<string, Site>): void {
  if (!name) {
    site.missing('Name the kernel parameter.');
    return;
  }
  const hasStrayCharacter =
    /[A-Z]/.test(name) || (name.includes('/') && !site.has('slashesInSysctlNames'));
  if (name.length > longestSubdomain || hasStrayCharacter || !sysctlName.test(name)) {
    const message = `${quote(name)} cannot name a sysctl. Write it as "net.core.somaxconn", with the setting in "value".`;
    site.report('invalid-sysctl', message);
  } else if (checkUnique(name, site, seen, 'sysctl')) {
    const isOfHost =
      (spec.hostNetwork && /^net[./]/.test(name)) || (spec.hostIPC && ipcSysctl.test(name));
    if (!isOfHost) return;
    const field = name.startsWith('net') ? 'hostNetwork' : 'hostIPC';
    const message = `With ${quote(field)}, the sysctl ${quote(name)} would change the node itself. Set it on the node, or turn ${quote(field)} off.`;
    // Older servers leave this refusal to the kubelet.
    site.report(
      'invalid-sysctl',
      message,
      site.has('hostSysctlsAreChecked') ? {} : { severity: 'warning' },
    );
  }
}

function checkContainerContext(context: SecurityContext, site: Site, spec: PodSpec): void {
  const { privileged, procMount } = context;
  checkCommonContext(context, site);
  if (privileged && !site.has('privilegedContainers')) {
    const message = 'Privileged containers are not allowed. Grant single capabilities instead.';
    site.at('privileged').report('forbidden-field', message);
  }
  if (context.allowPrivilegeEscalation === false) {
    const isAdmin = context.capabilities?.add?.includes('CAP_SYS_ADMIN') === true;
    if (privileged === true || isAdmin) {
      const cause = privileged ? 'A privileged container' : 'A container with "CAP_SYS_ADMIN"';
      const message = `${cause} can always gain privileges. Remove "allowPrivilegeEscalation: false", or that privilege.`;
      site.at('allowPrivilegeEscalation').report('conflicting-privileges', message);
    }
  }
  if (procMount === undefined || !site.has('ProcMountType')) return;
  checkChoice(procMount, site.at('procMount'), choicesOf('SecurityContext', 'procMount'));
  if (procMount === 'Unmasked' && spec.hostUsers !== false) {
    const message =
      'An unmasked /proc needs a user namespace. Set "hostUsers: false" on the pod, or remove "procMount".';
    site.at('procMount').report('namespace-conflict', message);
  }
}

function checkNamespaces({ spec, containers }: PodContext, site: Site): void {
  if (spec.shareProcessNamespace && spec.hostPID) {
    const message =
      'With "hostPID", the containers already share the processes of the node. Remove "shareProcessNamespace" or "hostPID".';
    site.at('shareProcessNamespace').report('namespace-conflict', message);
  }
  if (spec.hostUsers !== false || !site.has('UserNamespacesSupport')) return;
  const conflicts = hostNamespaces.filter((field) => spec[field]).map((field) => site.at(field));
  if (site.has('userNamespacesExcludeDevices')) {
    const users = containers.filter(({ container }) => container.volumeDevices?.length);
    conflicts.push(...users.map((user) => user.site.at('volumeDevices')));
  }
  for (const conflict of conflicts) {
    const message = `A pod with "hostUsers: false" cannot use ${quote(conflict.field)}. Remove one of the two.`;
    conflict.report('namespace-conflict', message);
  }
}

function checkNonRoot({ spec, containers }: PodContext, site: Site): void {
  const shared = spec.securityContext;
  const isContradicted = ({ container: { securityContext: own } }: PodContainer): boolean =>
    (own?.runAsUser ?? shared?.runAsUser) === 0 &&
    (own?.runAsNonRoot ?? shared?.runAsNonRoot) === true;
  const owners = containers
    .filter(isContradicted)
    .map((entry) => (entry.container.securityContext?.runAsUser === 0 ? entry.site : site));
  for (const owner of new Set(owners)) {
    const message =
      'User 0 is root, which "runAsNonRoot" forbids, so the kubelet will not start the container. Choose another user, or set "runAsNonRoot: false" on the container.';
    owner.at('securityContext', 'runAsUser').report('runs-as-root', message);
  }
}
