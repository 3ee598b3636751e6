import type { CatalogueSection } from '../../model/index.js';

export const identity = {
  'unknown-kind': {
    severity: 'error',
    summary: "The API group is OpenYurt's or Kubernetes' own, but has no such kind.",
    explanation: 'Kinds are case-sensitive. The message names the likely one.',
  },
  'unknown-api-version': {
    severity: 'error',
    summary: 'No release of OpenYurt or Kubernetes serves the kind under this apiVersion.',
    explanation:
      'The group or the version is misspelt, or belongs to another kind. The message names the versions whose fields fit the resource.',
  },
  'kind-not-served': {
    severity: 'error',
    summary: 'The target release, or the cluster, has no such kind.',
    explanation:
      'kubectl answers "no matches for kind". UnitedDeployment and YurtIngress ended with 0.6 and YurtAppOverrider with 1.6, and other kinds came later than 1.3. Move to the kind that replaced it with `kubectl yurt migrate`, or choose the release that you run with `--openyurt-version`. If a cluster lacks only the CRD, install it.',
  },
  'version-not-served': {
    severity: 'error',
    summary: 'The target release has the kind, but not in this version.',
    explanation:
      'kubectl answers "no matches for kind". The versions of a kind differ in their fields, so changing `apiVersion` alone is seldom enough. `kubectl yurt migrate` rewrites the fields too.',
  },
  'no-controller': {
    severity: 'error',
    summary: 'The target release stores the kind, but nothing acts on it.',
    explanation:
      'OpenYurt 1.7 still ships the YurtAppDaemon CRD without its controller, so the object is accepted and no workload appears. A YurtAppSet with a `nodepoolSelector` does the same job, and `kubectl yurt migrate` writes it.',
  },
  'outdated-version': {
    severity: 'warning',
    summary: 'No release was named, and the latest does not run this kind and version natively.',
    explanation:
      'The resource is checked against the last release that does, and a later one may refuse it or drop parts of it. Name the release that you run, with `--openyurt-version` or in `.yurt.yaml`, or move to the current version with `kubectl yurt migrate`.',
  },
  'converted-version': {
    severity: 'info',
    summary: 'The target release converts this version to another before it acts.',
    explanation:
      'Every read and write then depends on the conversion webhook, and the version may be dropped by a later release.',
  },
  'not-run-by-embedded': {
    severity: 'warning',
    summary: 'The embedded controller does not run this kind.',
    explanation:
      "It runs NodePool, YurtAppSet, PlatformAdmin, and YurtAppDaemon with its YurtAppOverrider. Other kinds need OpenYurt's own controllers, and are checked against the last release that runs them.",
  },
  'not-an-object': {
    severity: 'error',
    summary: 'The document is a bare list of resources.',
    explanation:
      'kubectl takes one object for each document. Separate the resources with `---`, or put them under the `items` of a `List`.',
  },
  'duplicate-resource': {
    severity: 'warning',
    summary: 'The same object is defined twice.',
    explanation:
      'Whichever is applied last wins, whatever the API version of each. Rename one, or remove it. An export from a cluster, recognised by its `uid`, is not counted.',
  },
} as const satisfies CatalogueSection;
