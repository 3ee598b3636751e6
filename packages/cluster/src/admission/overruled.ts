import { isError, type Scope } from '@yurt-toolkit/core/kinds';
import { type Finding, valueAt } from '@yurt-toolkit/core/model';
import type { Answers } from './dry-runs.js';

/**
 * Our rules judge a pod as it is written. A webhook may change it first, or its namespace may be
 * exempt. So where the server has admitted every pod, these errors are known to be false.
 */
export function overruledBy(
  verdicts: readonly Answers[],
  scope: Scope,
  namespace: string,
): ((finding: Finding) => boolean) | undefined {
  if (verdicts.length === 0 || !verdicts.every(({ pod }) => pod?.admitted)) return undefined;
  const hasClaims = verdicts.some(({ pod }) =>
    pod?.admitted?.spec.volumes?.some((volume) => volume.persistentVolumeClaim ?? volume.ephemeral),
  );
  // The server passes over a quota until its controller has written the status.
  const areQuotasInForce = scope
    .storedObjects('ResourceQuota', namespace)
    .every(({ value }) => valueAt(value, ['status', 'hard']));
  const rules = [
    'pod-security-violation',
    // No dry run is made of a claim.
    ...(hasClaims ? [] : ['outside-limit-range']),
    ...(areQuotasInForce ? ['quota-needs-resources'] : []),
  ];
  return (finding) => rules.includes(finding.rule) && isError(finding);
}
