import type { CatalogueSection } from '../../model/index.js';

export const policies = {
  'policy-violation': {
    severity: 'error',
    summary: 'A ValidatingAdmissionPolicy refuses a workload or its pods.',
    explanation:
      'The set itself is accepted, but the API server then refuses what its controller creates. The policy and its binding come from the input, from `--policy` or from `policies` in `.yurt.yaml`. A binding that only warns gives a warning, and one that only audits gives advice.',
  },
  'policy-not-evaluated': {
    severity: 'warning',
    summary: 'A ValidatingAdmissionPolicy applies to a workload, but cannot be evaluated here.',
    explanation:
      'It needs something that only a cluster has, such as the user, or a function of CEL that we lack. Its parameters or the Namespace may also be missing from the input. `validate --cluster` lets the server judge by the policies that it holds.',
  },
} as const satisfies CatalogueSection;
