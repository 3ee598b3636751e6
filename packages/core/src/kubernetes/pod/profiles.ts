import type { AppArmorProfile, SeccompProfile, SecurityContext } from '@yurt-toolkit/schemas';
import { quote, suggest } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkRequiredChoice } from '../fields.js';
import { checkRelativePath } from '../paths.js';
import type { Site } from '../site.js';
import type { PodContext } from './context.js';

type Profile = SeccompProfile | AppArmorProfile;

const podSeccomp = 'seccomp.security.alpha.kubernetes.io/pod';
const containerSeccomp = 'container.seccomp.security.alpha.kubernetes.io/';
const containerAppArmor = 'container.apparmor.security.beta.kubernetes.io/';
const localhost = 'localhost/';
const longestAppArmorName = 4095;

export function checkProfiles(
  { seccompProfile, appArmorProfile }: Pick<SecurityContext, 'seccompProfile' | 'appArmorProfile'>,
  context: Site,
): void {
  if (seccompProfile !== undefined) {
    const site = context.at('seccompProfile');
    const file = checkProfile(seccompProfile, site, choicesOf('SeccompProfile', 'type'));
    checkRelativePath(file, site.at('localhostProfile'));
  }
  if (appArmorProfile !== undefined) {
    const site = context.at('appArmorProfile');
    const name = checkProfile(appArmorProfile, site, choicesOf('AppArmorProfile', 'type'));
    if (
      name !== undefined &&
      (name === '' || name !== name.trim() || name.length > longestAppArmorName)
    ) {
      const message = `${quote(name)} cannot name an AppArmor profile. Give its name on the node, with no space around it.`;
      site.at('localhostProfile').report('invalid-security-profile', message);
    }
  }
}

/** Returns the profile on the node that is asked for, if any. */
function checkProfile(
  { type, localhostProfile }: Profile,
  site: Site,
  types: readonly string[],
): string | undefined {
  if (!checkRequiredChoice(type, site.at('type'), types)) return undefined;
  if (type === 'Localhost') {
    if (localhostProfile === undefined)
      site.at('localhostProfile').missing('Name the profile on the node.');
    return localhostProfile;
  }
  if (localhostProfile !== undefined) {
    const message =
      '"localhostProfile" only goes with the type "Localhost". Remove it, or set that type.';
    site.at('localhostProfile').report('invalid-security-profile', message, { anchor: 'key' });
  }
  return undefined;
}

/** Checks an annotation if it is one of those that chose profiles before the fields existed. */
export function checkProfileAnnotation(
  key: string,
  value: string,
  site: Site,
  pod: PodContext,
): void {
  const isAppArmor = key.startsWith(containerAppArmor);
  if (!isAppArmor && key !== podSeccomp && !key.startsWith(containerSeccomp)) return;
  const name = key.slice(key.indexOf('/') + 1);
  const container = pod.containers.find((entry) => entry.container.name === name)?.container;
  if (!isAppArmor) {
    const owner = key === podSeccomp ? pod.spec : container;
    checkSeccompAnnotation(value, site, owner?.securityContext?.seccompProfile);
  } else if (container === undefined) {
    const message = `The pod has no container named ${quote(name)}. End the key with the name of one.`;
    site.report('invalid-security-profile', message, { anchor: 'key' });
  } else if (value === '' || checkSpelling(value, site)) {
    // On a pod, unlike a template, the annotation becomes the container's own profile.
    const isTemplate = !pod.additions.isOfStatefulSet || site.has('statefulSetTemplateIsChecked');
    const inherited = isTemplate ? pod.spec.securityContext?.appArmorProfile : undefined;
    const profile = container.securityContext?.appArmorProfile ?? inherited;
    checkAgreement(value, site, profile, 'appArmorProfile');
  }
}

function checkSeccompAnnotation(value: string, site: Site, profile: Profile | undefined): void {
  const current = value === 'docker/default' ? 'runtime/default' : value;
  const file = value.startsWith(localhost) ? value.slice(localhost.length) : undefined;
  if (checkSpelling(current, site) && checkRelativePath(file, site)) {
    checkAgreement(current, site, profile, 'seccompProfile');
  }
}

function checkSpelling(value: string, site: Site): boolean {
  const builtIn = ['runtime/default', 'unconfined'];
  if (builtIn.includes(value) || value.startsWith(localhost)) return true;
  const likely = suggest(value, builtIn);
  site.report(
    'invalid-security-profile',
    `${quote(value)} is not a profile in an annotation. Use "runtime/default", "unconfined" or "localhost/" and a name.`,
    likely?.certain ? { repair: site.changeTo(likely.word) } : {},
  );
  return false;
}

function checkAgreement(
  value: string,
  site: Site,
  profile: Profile | undefined,
  field: string,
): void {
  const expected = profile && asAnnotation(profile);
  if (expected === undefined || expected === value) return;
  const message = `This annotation asks for ${quote(value)}, but ${quote(field)} for ${quote(expected)}. Remove the annotation, which is deprecated.`;
  site.report('invalid-security-profile', message);
}

function asAnnotation({ type, localhostProfile }: Profile): string | undefined {
  if (type === 'RuntimeDefault') return 'runtime/default';
  if (type === 'Unconfined') return 'unconfined';
  return type === 'Localhost' && localhostProfile !== undefined
    ? localhost + localhostProfile
    : undefined;
}
