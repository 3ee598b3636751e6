import type { CatalogueSection } from '../../../model/index.js';

export const kustomize = {
  'build-fails': {
    severity: 'error',
    summary: 'kustomize or a deployer cannot build a folder.',
    explanation:
      "Nothing of it can be applied, and its resources are checked only as far as each file allows. The finding is at the entry that causes it. Where that is not known, the message has kustomize's reason.",
  },
  'not-built': {
    severity: 'warning',
    summary: 'An overlay was not built, so its resources are checked only in part.',
    explanation:
      'A build is not run if it needs the network, a plugin or a file that is kept out of the repository, if kustomize is not installed, or if a deployer changes it in a way that cannot be known from the repository. Build it yourself and pipe the result into "kubectl yurt validate -f -". Then silence this finding with a comment.',
  },
  'patch-matches-nothing': {
    severity: 'warning',
    summary: 'The target of a patch names an OpenYurt resource that the build does not have.',
    explanation:
      'kustomize then skips the patch without a word, and the resource is deployed unchanged. Fleet does the same with an overlay whose folder does not exist.',
  },
  'resource-left-out': {
    severity: 'warning',
    summary: 'A file with OpenYurt resources is beside a kustomization that does not list it.',
    explanation:
      'kustomize reads only what is listed, so the file is never deployed. If that is meant, name the file in a comment of the kustomization.',
  },
  'unset-variable': {
    severity: 'warning',
    summary: 'Flux fills in variables, and has no value for this one.',
    explanation:
      'Flux fails the build or, in older releases, puts an empty text there. That also happens to the variables of a shell script, unless their dollar sign is doubled.',
  },
  'undeclared-variable': {
    severity: 'warning',
    summary: 'A variable stands for a number or a quantity, and nothing is known to fill it in.',
    explanation:
      'kubectl, kustomize and Argo CD leave the text as it is, and then the resource cannot run. If a pipeline, or Flux from another repository, fills it in, list its name under "variables" in .yurt.yaml.',
  },
  'null-field': {
    severity: 'error',
    summary: 'A field has no value, and the deployer applies server-side.',
    explanation:
      'This is what remains when the last item of a list is commented out. "kubectl apply" drops the empty field, but the API server refuses it from Flux, and from Argo CD with ServerSideApply=true.',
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
