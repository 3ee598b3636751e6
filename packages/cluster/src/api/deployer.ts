import { controllerOf, type LiveObject } from '@yurt-toolkit/core/live';
import { ownValue, quote } from '@yurt-toolkit/core/model';

const fluxLabels = {
  Kustomization: 'kustomize.toolkit.fluxcd.io/name',
  HelmRelease: 'helm.toolkit.fluxcd.io/name',
};

/** Who keeps an object as some source has it, and so would take back an edit that is made here. */
export function deployerOf(object: LiveObject): string | undefined {
  const { labels, annotations, managedFields = [], ownerReferences } = object.metadata;
  for (const [kind, label] of Object.entries(fluxLabels)) {
    const name = ownValue(labels, label);
    if (name !== undefined) return `Flux's ${kind} ${quote(name)}`;
  }
  const [application] = ownValue(annotations, 'argocd.argoproj.io/tracking-id')?.split(':') ?? [];
  if (application !== undefined) return `Argo CD's Application ${quote(application)}`;
  if (managedFields.some(({ manager }) => manager?.startsWith('argocd'))) return 'Argo CD';
  if (ownValue(annotations, 'objectset.rio.cattle.io/id') !== undefined) return 'Rancher Fleet';
  const owner = controllerOf(object) ?? ownerReferences?.[0];
  return owner && `the ${owner.kind} ${quote(owner.name)}`;
}
