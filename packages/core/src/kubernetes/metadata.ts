import type { ObjectMeta, OwnerReference } from '@yurt-toolkit/schemas';
import { quote } from '../model/index.js';
import { checkRange, checkRequired } from './field-checks.js';
import {
  checkDnsLabel,
  checkDnsSubdomain,
  isLabelValue,
  isNamePrefix,
  isQualifiedName,
  qualifiedNameFault,
  reportName,
  spellingFault,
} from './names.js';
import type { Field } from './field.js';

export type StringMap = Readonly<Record<string, string>>;

const mostAnnotationBytes = 256 * 1024;
const standardFinalizers = ['kubernetes', 'orphan', 'foregroundDeletion'];

/** The checks that every object gets. Whether it needs a name is the caller's to say. */
export function checkObjectMeta(metadata: ObjectMeta | undefined, field: Field): void {
  const { name, generateName, namespace, finalizers } = metadata ?? {};
  if (generateName && !isNamePrefix(generateName)) {
    reportName(generateName.replace(/-$/, 'a'), field.at('generateName'), 'subdomain');
  }
  if (name) checkDnsSubdomain(name, field.at('name'));
  if (namespace) checkDnsLabel(namespace, field.at('namespace'));
  checkRange(metadata?.generation, field.at('generation'), 0);
  checkLabels(metadata?.labels, field.at('labels'));
  checkAnnotations(metadata?.annotations, field.at('annotations'));
  checkOwners(metadata?.ownerReferences, field);
  checkFinalizers(finalizers, field);
}

export function checkLabels(labels: StringMap | undefined, field: Field): void {
  for (const key in labels) {
    const label = field.at(key);
    checkLabelKey(key, label, 'key');
    checkLabelValue(labels[key] ?? '', label);
  }
}

export function checkLabelKey(
  key: string,
  field: Field,
  anchor: 'key' | 'value' = 'value',
): boolean {
  if (isQualifiedName(key)) return true;
  const message = `The label key ${quote(key)} ${qualifiedNameFault(key)}`;
  field.report('invalid-label', message, { anchor });
  return false;
}

export function checkLabelValue(value: string, field: Field): void {
  if (isLabelValue(value)) return;
  field.report('invalid-label', `The label value ${quote(value)} ${spellingFault(value, 'word')}`);
}

export function checkAnnotations(annotations: StringMap | undefined, field: Field): void {
  if (annotations === undefined) return;
  let characters = 0;
  for (const key in annotations) {
    characters += key.length + (annotations[key]?.length ?? 0);
    if (isQualifiedName(key) || isQualifiedName(key.toLowerCase())) continue;
    const message = `The annotation key ${quote(key)} ${qualifiedNameFault(key.toLowerCase())}`;
    field.at(key).report('invalid-annotation', message, { anchor: 'key' });
  }
  // No UTF-16 code unit takes more than three bytes.
  if (characters * 3 <= mostAnnotationBytes) return;
  const bytes = new TextEncoder().encode(Object.entries(annotations).flat().join('')).length;
  if (bytes > mostAnnotationBytes) {
    const message = `The annotations take ${bytes} bytes, and ${mostAnnotationBytes} are allowed. Move large values to a ConfigMap.`;
    field.report('invalid-annotation', message);
  }
}

export function checkFinalizers(finalizers: readonly string[] | undefined, metadata: Field): void {
  const waitsForChildren = finalizers?.includes('foregroundDeletion');
  metadata.each('finalizers', finalizers, (name, field) => {
    if (!isQualifiedName(name)) {
      field.report('invalid-metadata', `The finalizer ${quote(name)} ${qualifiedNameFault(name)}`);
    } else if (name === 'orphan' && waitsForChildren) {
      const message =
        'The finalizers "orphan" and "foregroundDeletion" contradict each other. Keep one.';
      field.report('invalid-metadata', message);
    }
  });
}

/** Kubernetes' own kinds ask this of finalizers; custom resources do not. */
export function checkFinalizerDomains(
  finalizers: readonly string[] | undefined,
  metadata: Field,
): void {
  metadata.each('finalizers', finalizers, (name, field) => {
    if (name.includes('/') || !isQualifiedName(name) || standardFinalizers.includes(name)) return;
    const message = `The finalizer ${quote(name)} has no domain. Write it as ${quote(`example.com/${name}`)}.`;
    field.report('invalid-metadata', message);
  });
}

function checkOwners(owners: readonly OwnerReference[] | undefined, metadata: Field): void {
  const first = owners?.find(({ controller }) => controller);
  metadata.each('ownerReferences', owners, (owner, field) => {
    checkRequired(owner, field, ['apiVersion', 'kind', 'name', 'uid']);
    if (owner.apiVersion && !/^([^/]*\/)?[^/]+$/.test(owner.apiVersion)) {
      const message = `${quote(owner.apiVersion)} is not an API version. Write it as "apps/v1" or "v1".`;
      field.at('apiVersion').report('invalid-metadata', message);
    }
    if (owner.controller && owner !== first) {
      const message = 'Only one owner can be the controller. Remove "controller" from the others.';
      field.at('controller').report('invalid-metadata', message);
    }
  });
}
