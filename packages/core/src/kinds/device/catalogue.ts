import type { CatalogueSection } from '../../model/index.js';

export const device = {
  'unknown-device-reference': {
    severity: 'warning',
    summary: 'A device or profile refers to a service, profile or resource that is not there.',
    explanation:
      "References use EdgeX's names: the label yurt-iot-dock/edgex-object.name, else the object's name. A service or profile may exist in EdgeX alone, so it is looked for only when others of its kind are present.",
  },
} as const satisfies CatalogueSection;
