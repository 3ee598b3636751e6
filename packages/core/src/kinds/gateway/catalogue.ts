import type { CatalogueSection } from '../../model/index.js';

export const gateway = {
  'gateway-elects-nobody': {
    severity: 'warning',
    summary: 'A Gateway has endpoints that can never be elected, or has none.',
    explanation:
      'The numbers of tunnels and proxies to elect have no default, so a Gateway without them is accepted and connects nothing. In OpenYurt 1.3, a Gateway without endpoints is refused.',
  },
  'gateway-too-few-proxies': {
    severity: 'error',
    summary: 'A Gateway asks for more proxies than it has proxy endpoints.',
    explanation:
      'The webhook refuses a proxyConfig.Replicas above 1 that the endpoints of type "proxy" cannot fill.',
  },
  'gateway-nat-conflict': {
    severity: 'error',
    summary: "An endpoint's underNAT contradicts the rest of its Gateway.",
    explanation:
      'The webhook wants all endpoints to agree, and none behind NAT when the Gateway has an exposeType. An absent underNAT is false.',
  },
} as const satisfies CatalogueSection;
