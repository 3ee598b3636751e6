import { hasTrait, type PodSpec, type Target } from '@yurt-toolkit/schemas';
import { withPodDefaults } from '../../kubernetes/index.js';

const oldDrivers = ['azureDisk', 'iscsi', 'rbd', 'scaleIO'] as const;

/** OpenYurt's webhooks give Kubernetes' defaults, but pull `Always` and skip some parts. */
export function withWebhookPodDefaults(
  written: PodSpec,
  target: Pick<Target, 'openyurt'>,
): PodSpec {
  const spec = withPodDefaults(written);
  for (const list of ['initContainers', 'containers'] as const) {
    spec[list]?.forEach((container, index) => {
      const { imagePullPolicy, startupProbe } = written[list]?.[index] ?? {};
      if (list === 'containers' && !imagePullPolicy) container.imagePullPolicy = 'Always';
      if (startupProbe) container.startupProbe = startupProbe;
    });
  }
  const skipped = hasTrait(target, 'defaultsOldDrivers') ? [] : oldDrivers;
  spec.volumes?.forEach((volume, index) => {
    for (const source of ['ephemeral', ...skipped] as const) {
      const asWritten = written.volumes?.[index]?.[source];
      if (asWritten) Object.assign(volume, { [source]: asWritten });
    }
  });
  return spec;
}
