import { hasTrait, type PodSpec, type Target } from '@yurt-toolkit/schemas';
import { type Field, withPodDefaults } from '../../kubernetes/index.js';
import { formatPath, joinWords, type Path, quote } from '../../model/index.js';

const oldDrivers = ['azureDisk', 'iscsi', 'rbd', 'scaleIO'] as const;

/** OpenYurt's webhooks give Kubernetes' defaults, but pull `Always` and skip some parts. */
export function withWebhookPodDefaults(
  written: PodSpec,
  target: Pick<Target, 'openyurt'>,
): PodSpec {
  const spec = withPodDefaults(written);
  const takesHostPorts = spec.hostNetwork && hasTrait(target, 'defaultsHostPorts');
  for (const list of ['initContainers', 'containers'] as const) {
    spec[list]?.forEach((container, index) => {
      const { imagePullPolicy, startupProbe } = written[list]?.[index] ?? {};
      if (list === 'containers' && !imagePullPolicy) container.imagePullPolicy = 'Always';
      if (startupProbe) container.startupProbe = startupProbe;
      if (takesHostPorts)
        container.ports?.forEach((port) => (port.hostPort ||= port.containerPort));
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

/** OpenYurt's v1alpha1 webhooks validate a startup probe without giving it Kubernetes' defaults. */
export function checkStartupProbes(spec: PodSpec | undefined, pod: Field): void {
  pod.each('containers', spec?.containers, ({ startupProbe }, container) => {
    if (startupProbe === undefined) return;
    const { successThreshold, httpGet } = startupProbe;
    const probe = container.at('startupProbe');
    const needed: [isSet: unknown, path: Path, value: string | number][] = [
      [successThreshold, ['successThreshold'], 1],
      [!httpGet || httpGet.path, ['httpGet', 'path'], '/'],
      [!httpGet || httpGet.scheme, ['httpGet', 'scheme'], 'HTTP'],
    ];
    const missing = needed.filter(([isSet]) => !isSet);
    if (missing.length === 0) return;
    const settings = missing.map(([, path, value]) => quote(`${formatPath(path)}: ${value}`));
    const changes = missing.map(
      ([, path, value]) => ({ action: 'set', path: [...probe.path, ...path], value }) as const,
    );
    probe.report(
      'refused-by-webhook',
      `The webhook gives a startup probe no defaults, and then refuses it as incomplete. Add ${joinWords(settings, 'and')}, as Kubernetes would.`,
      { repair: { title: "Spell out Kubernetes' defaults", changes } },
    );
  });
}
