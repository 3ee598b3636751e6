import type { PodSpec } from '@yurt-toolkit/schemas';
import type { Field } from '../../kubernetes/index.js';
import { formatPath, joinWords, type Path, quote } from '../../model/index.js';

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
