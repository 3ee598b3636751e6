import type { CatalogueSection } from '../../../../model/index.js';

export const patches = {
  'invalid-patch-path': {
    severity: 'error',
    summary: "A patch's path cannot exist in a Deployment or StatefulSet.",
    explanation:
      'A path is a JSON pointer that starts at the whole workload, as in /spec/template/spec/containers/0/image. A "/" inside a key is written "~1".',
  },
  'patch-does-not-apply': {
    severity: 'error',
    summary: "A step of a patch's path is missing from a pool's workload.",
    explanation:
      'A JSON patch does not create the maps and lists on its way, and finds items by position. To give a container its first variable, add the whole list.',
  },
  'patch-without-value': {
    severity: 'warning',
    summary: 'An "add" or "replace" has no value.',
    explanation: 'The value is then null, which unsets the field or does nothing.',
  },
  'patch-of-reserved-field': {
    severity: 'warning',
    summary: 'A patch sets a name, label or annotation that belongs to the controller.',
    explanation:
      "The controller finds its workloads and pods by these. The embedded controller puts its own value back; OpenYurt's loses track of the workload.",
  },
  'invalid-merge-patch': {
    severity: 'error',
    summary: "A v1alpha1 pool's strategic merge patch cannot be applied.",
    explanation:
      'Each item of a merged list needs its key, such as a container\'s "name", and directives such as $patch must be well formed.',
  },
  'unknown-container': {
    severity: 'warning',
    summary: 'An image is set for a container that the template does not have.',
    explanation:
      "The name is not checked, so the pool silently keeps the old image. A v1alpha1 pool's patch adds a second container as well.",
  },
  'tweak-without-effect': {
    severity: 'warning',
    summary: "A tweak, or an overrider's entry, can change nothing.",
    explanation:
      'It is aimed at no pool, it is empty, or all that it sets is set again later. Tweaks apply in order, and patches after all replicas and images.',
  },
  'unreplaced-placeholder': {
    severity: 'warning',
    summary: "A placeholder for the pool's name is never replaced.",
    explanation:
      'A YurtAppSet replaces {{nodepool-name}} and an overrider {{nodepool}}, each only in the value of a patch. Where the braces make the value invalid, this is an error.',
  },
} as const satisfies CatalogueSection;
