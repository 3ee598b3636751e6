// Readers for a CRD, live or from a file, whose content nothing has checked.
import { listAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import { definitionsOf } from '@yurt-toolkit/schemas';
import { builtIn } from './built-in.js';
import type { ApiResource } from './objects.js';

export function isCrd(value: unknown): boolean {
  const { apiVersion, kind } = builtIn.crds;
  return textAt(value, ['apiVersion']) === apiVersion && textAt(value, ['kind']) === kind;
}

export function crdNameOf(kind: string): string {
  const [definition] = definitionsOf(kind);
  return `${definition?.plural ?? ''}.${definition?.group ?? ''}`;
}

export function versionsOf(crd: unknown): readonly unknown[] {
  return listAt(crd, ['spec', 'versions']);
}

export function nameOfVersion(version: unknown): string {
  return textAt(version, ['name']) ?? '';
}

export function storageVersion(crd: unknown): string {
  return nameOfVersion(versionsOf(crd).find((version) => valueAt(version, ['storage']) === true));
}

export function servedVersions(crd: unknown): string[] {
  return versionsOf(crd)
    .filter((version) => valueAt(version, ['served']) === true)
    .map(nameOfVersion);
}

export function resourceOf(crd: unknown, version = storageVersion(crd)): ApiResource {
  return {
    apiVersion: `${textAt(crd, ['spec', 'group']) ?? ''}/${version}`,
    kind: textAt(crd, ['spec', 'names', 'kind']) ?? '',
    plural: textAt(crd, ['spec', 'names', 'plural']) ?? '',
    namespaced: textAt(crd, ['spec', 'scope']) === 'Namespaced',
  };
}

export function servedBy(crd: unknown): ApiResource[] {
  return servedVersions(crd).map((version) => resourceOf(crd, version));
}

export function servesApiVersion(crd: unknown, apiVersion: string | undefined): boolean {
  return servedBy(crd).some((resource) => resource.apiVersion === apiVersion);
}

export function schemaOf(crd: unknown, name: string): unknown {
  const version = versionsOf(crd).find((candidate) => nameOfVersion(candidate) === name);
  return valueAt(version, ['schema', 'openAPIV3Schema']);
}

export function usesWebhook(crd: unknown): boolean {
  return textAt(crd, ['spec', 'conversion', 'strategy']) === 'Webhook';
}
