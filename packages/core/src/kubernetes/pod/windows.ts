import type { WindowsSecurityContextOptions } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import type { Behaviour } from '../behaviours.js';
import { checkRequiredChoice } from '../field-checks.js';
import { checkDnsSubdomain } from '../names.js';
import type { Field } from '../field.js';
import type { PodContext } from './context.js';

const mostCredentialBytes = 64 * 1024;
const netBiosDomain = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/;
const dnsDomain = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?)*$/i;
const userName = /^(?![. ]+$)[^"/\\:;|=,+*?<>@[\]]{1,104}$/;

const inEveryContext = [
  'appArmorProfile',
  'seLinuxOptions',
  'seccompProfile',
  'runAsUser',
  'runAsGroup',
];
/** The fields that a pod for each system may not have. */
const foreignFields = {
  linux: { spec: [], pod: ['windowsOptions'], container: ['windowsOptions'] },
  windows: {
    spec: ['hostUsers', 'hostPID', 'hostIPC', 'shareProcessNamespace', 'resources'],
    pod: [
      ...inEveryContext,
      'fsGroup',
      'fsGroupChangePolicy',
      'sysctls',
      'supplementalGroups',
      'supplementalGroupsPolicy',
      'seLinuxChangePolicy',
    ],
    container: [
      ...inEveryContext,
      'capabilities',
      'readOnlyRootFilesystem',
      'privileged',
      'allowPrivilegeEscalation',
      'procMount',
    ],
  },
};
const gates: Readonly<Record<string, Behaviour>> = {
  hostUsers: 'UserNamespacesSupport',
  resources: 'PodLevelResources',
  supplementalGroupsPolicy: 'SupplementalGroupsPolicy',
  seLinuxChangePolicy: 'SELinuxChangePolicy',
};

export function checkOperatingSystem({ spec, containers }: PodContext, field: Field): void {
  if (spec.os === undefined || !field.has('IdentifyPodOS')) return;
  const system = spec.os.name;
  checkRequiredChoice(system, field.at('os', 'name'), Object.keys(foreignFields));
  if (system !== 'linux' && system !== 'windows') return;

  const refuse = (object: object | undefined, owner: Field, fields: readonly string[]): void => {
    for (const [key, value] of Object.entries(object ?? {})) {
      if (!fields.includes(key) || !isInEffect(key, value, owner)) continue;
      const message = `A pod for ${quote(system)} cannot have ${quote(key)}. Remove it, or change "os".`;
      owner.at(key).report('wrong-operating-system', message, { anchor: 'key' });
    }
  };
  refuse(spec, field, foreignFields[system].spec);
  refuse(spec.securityContext, field.at('securityContext'), foreignFields[system].pod);
  for (const { container, field: owner } of containers) {
    refuse(container.securityContext, owner.at('securityContext'), foreignFields[system].container);
  }
}

function isInEffect(key: string, value: unknown, field: Field): boolean {
  if (key === 'hostPID' || key === 'hostIPC') return value === true;
  if (Array.isArray(value)) return value.length > 0 || key === 'supplementalGroups';
  const gate = gates[key];
  return value !== undefined && (gate === undefined || field.has(gate));
}

export function checkWindowsOptions(options: WindowsSecurityContextOptions, field: Field): void {
  const { gmsaCredentialSpecName: name, gmsaCredentialSpec: credentials } = options;
  const user = options.runAsUserName;
  if (name !== undefined) checkDnsSubdomain(name, field.at('gmsaCredentialSpecName'));
  if (options.hostProcess !== undefined && !field.has('WindowsHostProcessContainers')) {
    const message =
      '"hostProcess" needs the feature gate WindowsHostProcessContainers, which is off in this version. Remove it.';
    field.at('hostProcess').report('feature-gate-off', message);
  }
  if (credentials === '' || (credentials?.length ?? 0) > mostCredentialBytes) {
    const message =
      'A credential spec takes from 1 byte to 64 KiB. Remove it, and use "gmsaCredentialSpecName".';
    field.at('gmsaCredentialSpec').report('invalid-windows-options', message);
  }
  if (user !== undefined && !isWindowsAccount(user)) {
    const message = `${quote(user)} is not a Windows account. Write "User" or "DOMAIN\\User", with up to 104 characters in the user's name and no punctuation such as "@" or "/".`;
    field.at('runAsUserName').report('invalid-windows-options', message);
  }
}

function isWindowsAccount(account: string): boolean {
  const backslash = account.indexOf('\\');
  if (/\p{Cc}/u.test(account) || !userName.test(account.slice(backslash + 1))) return false;
  if (backslash < 0) return true;
  const domain = account.slice(0, backslash);
  return domain.length < 256 && (netBiosDomain.test(domain) || dnsDomain.test(domain));
}

/** Host-process containers run directly on a Windows node, and cannot share a pod with others. */
export function checkHostProcess({ spec, containers }: PodContext, field: Field): void {
  if (!field.has('WindowsHostProcessContainers')) return;
  const shared = spec.securityContext?.windowsOptions?.hostProcess;
  const settings = containers.map(
    ({ container }) => container.securityContext?.windowsOptions?.hostProcess,
  );
  if (shared !== true && !settings.includes(true)) return;
  const settingOf = (owner: Field = field): Field =>
    owner.at('securityContext', 'windowsOptions', 'hostProcess');
  if (!field.has('privilegedContainers')) {
    const owner = shared ? field : containers[settings.indexOf(true)]?.field;
    const message = 'Host-process containers are not allowed. Remove "hostProcess".';
    settingOf(owner).report('forbidden-field', message);
    return;
  }
  const odd = containers.filter(
    (_, index) => (settings[index] ?? shared ?? false) !== (shared ?? true),
  );
  for (const entry of odd) {
    const message =
      '"hostProcess" must be the same for a pod and all its containers. Set it once, in the security context of the pod.';
    settingOf(entry.field).report('invalid-windows-options', message);
  }
  if (odd.length === 0 && !spec.hostNetwork) {
    const message =
      'Host-process containers use the network of the node. Set "hostNetwork: true" on the pod.';
    const owner = shared ? field : containers[0]?.field;
    settingOf(owner).report('invalid-windows-options', message);
  }
}
