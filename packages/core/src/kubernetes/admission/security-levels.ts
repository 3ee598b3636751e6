// Which of the Pod Security Standards a Namespace asks for.
import { type SecurityStandard, securityLevels, textAt } from '../../model/index.js';

type SecurityMode = 'enforce' | 'warn';

/** Reads a version as a Namespace's label spells it. `latest` is `Infinity`. */
export function parseStandardVersion(text: string): number | undefined {
  if (text === 'latest') return Infinity;
  return /^v1\.(0|[1-9]\d*)$/.test(text) ? Number(text.slice('v1.'.length)) : undefined;
}

/** Undefined without the label, and for values with which no Namespace can be stored. */
export function standardOf(namespace: unknown, mode: SecurityMode): SecurityStandard | undefined {
  const label = (suffix: string): string | undefined =>
    textAt(namespace, ['metadata', 'labels', `pod-security.kubernetes.io/${mode}${suffix}`]);
  const level = securityLevels.find((known) => known === label(''));
  const version = parseStandardVersion(label('-version') ?? 'latest');
  return level && version !== undefined ? { level, version } : undefined;
}
