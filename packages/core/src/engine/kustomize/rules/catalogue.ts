import type { CatalogueSection } from '../../../model/index.js';

export const kustomize = {
  'build-fails': {
    severity: 'error',
    summary: 'kustomize cannot build a kustomization.',
    explanation:
      "Nothing of it can be applied, and its resources are checked only as far as each file allows. The message has kustomize's reason.",
  },
  'patch-replaces-list': {
    severity: 'warning',
    summary: 'A merge patch replaces a list, and erases what it does not repeat.',
    explanation:
      "kustomize knows how to merge the containers of a Deployment, but not those in an OpenYurt resource. A patch that sets one image erases the ports, probes and resources, and one that adds a tweak erases the others. Use a JSON patch, or repeat the whole list. yurt-toolkit's kustomize component makes the lists of a pod merge, though not the tweaks, which have no name to be merged by.",
  },
  'renamed-reference': {
    severity: 'warning',
    summary: 'kustomize renames a ConfigMap or Secret, but not the reference to it in a template.',
    explanation:
      "A generator adds a hash to the name, and an overlay may add a prefix. kustomize updates the references in a Deployment, but not in an OpenYurt resource, whose pods then cannot start. Add yurt-toolkit's kustomize component, or keep the name from changing.",
  },
  'labels-miss-pods': {
    severity: 'warning',
    summary:
      "Common labels are added to a Service's selector, but not to the pods that it selected.",
    explanation:
      'kustomize does not know where an OpenYurt resource keeps its pod labels, so the Service ends up without endpoints. Use "labels" without "includeSelectors", or add yurt-toolkit\'s kustomize component.',
  },
} as const satisfies CatalogueSection;
