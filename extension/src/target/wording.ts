import type { EffectiveSetting, TargetResult } from '@yurt-toolkit/language-server/protocol';

const origins: Record<EffectiveSetting['source'], string> = {
  file: 'set by .yurt.yaml',
  editor: "from the editor's settings",
  default: 'the default',
};

export function statusText(target: TargetResult): string {
  return target.notes.length > 0 ? `${versions(target)} · $(info) not built` : versions(target);
}

function versions({ openyurtVersion, kubernetesVersion, judgedBy }: TargetResult): string {
  const isResolved = openyurtVersion.value === 'auto' && judgedBy.length > 0;
  const release = isResolved ? judgedBy.join(', ') : openyurtVersion.value;
  const remarks = [isResolved && 'auto', openyurtVersion.source === 'file' && '.yurt.yaml'];
  const reason = remarks.filter(Boolean).join(', ');
  const openyurt = reason ? `OpenYurt ${release} (${reason})` : `OpenYurt ${release}`;
  return kubernetesVersion.source === 'default'
    ? openyurt
    : `${openyurt} · Kubernetes ${kubernetesVersion.value}`;
}

export function statusTooltip({ openyurtVersion, kubernetesVersion, notes }: TargetResult): string {
  return [
    `OpenYurt release: ${withOrigin(openyurtVersion)}`,
    `Kubernetes version: ${withOrigin(kubernetesVersion)}`,
    ...notes,
    'Click to change what this file is checked against.',
  ].join('\n');
}

export function withOrigin({ value, source }: EffectiveSetting): string {
  return `${value}, ${origins[source]}`;
}

/** The choices that are not a release's number. */
export const meanings: Readonly<Partial<Record<string, string>>> = {
  auto: 'For each resource, the newest release that runs its kind and version',
  embedded: 'The controller of "kubectl yurt run-controller"',
};
