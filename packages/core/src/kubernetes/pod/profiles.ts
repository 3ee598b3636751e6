import type { AppArmorProfile, SeccompProfile, SecurityContext } from '@yurt-toolkit/schemas';
import { quote, suggest } from '../../model/index.js';
import { checkRequiredChoice, choicesOf } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkRelativePath } from '../paths.js';
import type { PodContext } from './context.js';

type Profile = SeccompProfile | AppArmorProfile;
type Profiles = Pick<SecurityContext, 'seccompProfile' | 'appArmorProfile'>;

/** A pod or a container. */
interface Owner {
  readonly context: Profiles | undefined;
  readonly field: Field;
}

export const podSeccompAnnotation = 'seccomp.security.alpha.kubernetes.io/pod';
export const seccompAnnotation = 'container.seccomp.security.alpha.kubernetes.io/';
export const appArmorAnnotation = 'container.apparmor.security.beta.kubernetes.io/';
const localhost = 'localhost/';
const longestAppArmorName = 4095;

export function checkProfiles({ seccompProfile, appArmorProfile }: Profiles, context: Field): void {
  if (seccompProfile !== undefined) {
    const field = context.at('seccompProfile');
    const file = checkProfile(seccompProfile, field, 'SeccompProfile');
    checkRelativePath(file, field.at('localhostProfile'));
  }
  if (appArmorProfile !== undefined) {
    const field = context.at('appArmorProfile');
    const name = checkProfile(appArmorProfile, field, 'AppArmorProfile');
    if (name === undefined) return;
    if (name === '' || name !== name.trim() || name.length > longestAppArmorName) {
      const message = `${quote(name)} cannot name an AppArmor profile. Give its name on the node, with no space around it.`;
      field.at('localhostProfile').report('invalid-security-profile', message);
    }
  }
}

/** Returns the profile on the node that is asked for, if any. */
function checkProfile(
  { type, localhostProfile }: Profile,
  field: Field,
  shape: 'SeccompProfile' | 'AppArmorProfile',
): string | undefined {
  if (!checkRequiredChoice(type, field.at('type'), choicesOf(shape, 'type'))) return undefined;
  if (type === 'Localhost') {
    if (localhostProfile === undefined) {
      field.at('localhostProfile').missing('Name the profile on the node.');
    }
    return localhostProfile;
  }
  if (localhostProfile !== undefined) {
    const message =
      '"localhostProfile" only goes with the type "Localhost". Remove it, or set that type.';
    field.at('localhostProfile').report('invalid-security-profile', message, { anchor: 'key' });
  }
  return undefined;
}

/** Checks an annotation if it is one of those that chose profiles before the fields existed. */
export function checkProfileAnnotation(
  key: string,
  value: string,
  field: Field,
  pod: PodContext,
): void {
  const isAppArmor = key.startsWith(appArmorAnnotation);
  if (!isAppArmor && key !== podSeccompAnnotation && !key.startsWith(seccompAnnotation)) return;
  const name = key.slice(key.indexOf('/') + 1);
  const entry = pod.containers.find(({ container }) => container.name === name);
  const ofPod = { context: pod.spec.securityContext, field: pod.field };
  const ofContainer = entry && { context: entry.container.securityContext, field: entry.field };
  if (!isAppArmor) {
    checkSeccompAnnotation(value, field, key === podSeccompAnnotation ? ofPod : ofContainer);
  } else if (ofContainer === undefined) {
    const message = `The pod has no container named ${quote(name)}. End the key with the name of one.`;
    field.report('invalid-security-profile', message, { anchor: 'key' });
  } else if (value === '' || checkSpelling(value, field)) {
    // On a pod, unlike a template, the annotation becomes the container's own profile.
    const isTemplate = !pod.additions.isOfStatefulSet || field.has('statefulSetTemplateIsChecked');
    const inherits = isTemplate && ofContainer.context?.appArmorProfile === undefined;
    checkAgreement(value, field, inherits ? ofPod : ofContainer, 'appArmorProfile');
  }
}

function checkSeccompAnnotation(value: string, field: Field, owner: Owner | undefined): void {
  const current = value === 'docker/default' ? 'runtime/default' : value;
  const file = value.startsWith(localhost) ? value.slice(localhost.length) : undefined;
  if (checkSpelling(current, field) && checkRelativePath(file, field) && owner) {
    checkAgreement(current, field, owner, 'seccompProfile');
  }
}

function checkSpelling(value: string, field: Field): boolean {
  const builtIn = ['runtime/default', 'unconfined'];
  if (builtIn.includes(value) || value.startsWith(localhost)) return true;
  const likely = suggest(value, builtIn);
  field.report(
    'invalid-security-profile',
    `${quote(value)} is not a profile in an annotation. Use "runtime/default", "unconfined" or "localhost/" and a name.`,
    likely?.certain ? { repair: field.changeTo(likely.word) } : {},
  );
  return false;
}

function checkAgreement(
  value: string,
  annotation: Field,
  owner: Owner,
  field: keyof Profiles,
): void {
  const profile = owner.context?.[field];
  const expected = profile && asAnnotation(profile);
  if (expected === undefined || expected === value) return;
  const message = `This profile is ${quote(expected)}, but an annotation of the pod asks for ${quote(value)}. Remove the annotation, which is deprecated.`;
  const related = [{ message: 'The annotation.', path: annotation.path }];
  owner.field
    .at('securityContext', field, 'type')
    .report('invalid-security-profile', message, { related });
}

function asAnnotation({ type, localhostProfile }: Profile): string | undefined {
  if (type === 'RuntimeDefault') return 'runtime/default';
  if (type === 'Unconfined') return 'unconfined';
  return type === 'Localhost' && localhostProfile !== undefined
    ? localhost + localhostProfile
    : undefined;
}
