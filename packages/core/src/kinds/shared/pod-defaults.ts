import type { PodSpec } from '@yurt-toolkit/schemas';
import { withPodDefaults } from '../../kubernetes/index.js';

/** OpenYurt's webhooks give Kubernetes' defaults, but pull `Always` and skip startup probes. */
export function withWebhookPodDefaults(written: PodSpec): PodSpec {
  const spec = withPodDefaults(written);
  for (const list of ['initContainers', 'containers'] as const) {
    spec[list]?.forEach((container, index) => {
      const { imagePullPolicy, startupProbe } = written[list]?.[index] ?? {};
      if (list === 'containers' && !imagePullPolicy) container.imagePullPolicy = 'Always';
      if (startupProbe) container.startupProbe = startupProbe;
    });
  }
  return spec;
}
