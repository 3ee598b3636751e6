import type { CatalogueSection } from '../model/index.js';

export const migration = {
  'cannot-migrate': {
    severity: 'error',
    summary: '`migrate` cannot say this in the form that the target release runs.',
    explanation:
      'The resource is left as it was, and so is its overrider. A v1beta1 YurtAppSet makes exactly one workload for each NodePool, so a v1alpha1 pool that spans several, shares one or selects nodes in another way has no equivalent. Neither has a field that an older release lacks. Make the change that the message names, and run `migrate` again.',
  },
  'changed-by-migration': {
    severity: 'warning',
    summary: 'What `migrate` wrote does not run exactly as the original did.',
    explanation:
      'The resource is migrated, and the message says what differs and in which pools: items of a list in another order, a label that pods gain, a setting that the old release ignored, or taints that could not be looked up. Read it before you apply the result. If the result would lose a setting or get new volume claims, `--write` reports an error and leaves the resource as it was, unless you add `--allow-data-loss`.',
  },
} as const satisfies CatalogueSection;
