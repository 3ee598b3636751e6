import type { ObjectMeta, OwnerReference } from '@yurt-toolkit/schemas';
import { quote } from '../model/index.js';
import { checkRange, checkRequired } from './fields.js';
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
import type { Site } from './site.js';

export type StringMap = Readonly<Record<string, string>>;

const mostAnnotationBytes = 256 * 1024;
const standardFinalizers = ['kubernetes', 'orphan', 'foregroundDeletion'];

/** The checks that every object gets. Whether it needs a name is the caller's to say. */
export function checkObjectMeta(metadata: ObjectMeta | undefined, site: Site): void {
  const { name, generateName, namespace, finalizers } = metadata ?? {};
  if (generateName && !isNamePrefix(generateName)) {
    reportName(generateName.replace(/-$/, 'a'), site.at('generateName'), 'subdomain');
  }
  if (name) checkDnsSubdomain(name, site.at('name'));
  if (namespace) checkDnsLabel(namespace, site.at('namespace'));
  checkRange(metadata?.generation, site.at('generation'), 0);
  checkLabels(metadata?.labels, site.at('labels'));
  checkAnnotations(metadata?.annotations, site.at('annotations'));
  checkOwners(metadata?.ownerReferences, site);
  checkFinalizers(finalizers, site);
}

export function checkLabels(labels: StringMap | undefined, site: Site): void {
  if (labels === undefined) return;
  for (const [key, value] of Object.entries(labels)) {
    checkLabelKey(key, site.at(key), 'key');
    checkLabelValue(value, site.at(key));
  }
}

export function checkLabelKey(key: string, site: Site, anchor: 'key' | 'value' = 'value'): boolean {
  if (isQualifiedName(key)) return true;
  site.report('invalid-label', `The label key ${quote(key)} ${qualifiedNameFault(key)}`, {
    anchor,
  });
  return false;
}

export function checkLabelValue(value: string, site: Site): void {
  if (isLabelValue(value)) return;
  site.report('invalid-label', `The label value ${quote(value)} ${spellingFault(value, 'word')}`);
}

export function checkAnnotations(annotations: StringMap | undefined, site: Site): void {
  if (annotations === undefined) return;
  const entries = Object.entries(annotations);
  let characters = 0;
  for (const [key, value] of entries) {
    characters += key.length + value.length;
    if (isQualifiedName(key.toLowerCase())) continue;
    const message = `The annotation key ${quote(key)} ${qualifiedNameFault(key.toLowerCase())}`;
    site.at(key).report('invalid-annotation', message, { anchor: 'key' });
  }
  // No UTF-16 code unit takes more than three bytes.
  if (characters * 3 <= mostAnnotationBytes) return;
  const bytes = new TextEncoder().encode(entries.flat().join('')).length;
  if (bytes > mostAnnotationBytes) {
    site.report(
      'invalid-annotation',
      `The annotations take ${bytes} bytes, and ${mostAnnotationBytes} are allowed. Move large values to a ConfigMap.`,
    );
  }
}

export function checkFinalizers(finalizers: readonly string[] | undefined, metadata: Site): void {
  const waitsForChildren = finalizers?.includes('foregroundDeletion');
  metadata.each('finalizers', finalizers, (name, site) => {
    if (!isQualifiedName(name)) {
      site.report('invalid-metadata', `The finalizer ${quote(name)} ${qualifiedNameFault(name)}`);
    } else if (name === 'orphan' && waitsForChildren) {
      const message =
        'The finalizers "orphan" and "foregroundDeletion" contradict each other. Keep one.';
      site.report('invalid-metadata', message);
    }
  });
}

/** Kubernetes' own kinds ask this of finalizers; custom resources do not. */
export function checkFinalizerDomains(
  finalizers: readonly string[] | undefined,
  metadata: Site,
): void {
  metadata.each('finalizers', finalizers, (name, site) => {
    if (name.includes('/') || !isQualifiedName(name) || standardFinalizers.includes(name)) return;
    const message = `The finalizer ${quote(name)} has no domain. Write it as ${quote(`example.com/${name}`)}.`;
    site.report('invalid-metadata', message);
  });
}

function checkOwners(owners: readonly OwnerReference[] | undefined, metadata: Site): void {
  const first = owners?.find(({ controller }) => controller);
  metadata.each('ownerReferences', owners, (owner, site) => {
    checkRequired(owner, site, ['apiVersion', 'kind', 'name', 'uid']);
    if (owner.apiVersion && !/^([^/]*\/)?[^/]+$/.test(owner.apiVersion)) {
      const message = `${quote(owner.apiVersion)} is not an API version. Write it as "apps/v1" or "v1".`;
      site.at('apiVersion').report('invalid-metadata', message);
    }
    if (owner.controller && owner !== first) {
      const message = 'Only one owner can be the controller. Remove "controller" from the others.';
      site.at('controller').report('invalid-metadata', message);
    }
  });
}
