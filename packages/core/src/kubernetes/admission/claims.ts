import type { PersistentVolumeClaim, PersistentVolumeClaimSpec } from '@yurt-toolkit/schemas';
import type { Field } from '../field.js';
import { isStatefulSet, type Workload } from '../workload/workload.js';

export interface ClaimTemplate {
  readonly spec: PersistentVolumeClaimSpec;
  /** The place of `spec`. */
  readonly field: Field;
}

/** The claims that are made for each pod of a workload. `root` is the place of the workload. */
export function claimsOf(workload: Workload, root: Field): ClaimTemplate[] {
  const claims: ClaimTemplate[] = [];

  root.at('spec').each('volumeClaimTemplates', claimTemplatesOf(workload), ({ spec }, item) => {
    if (spec) claims.push({ spec, field: item.at('spec') });
  });
  const pod = root.at('spec', 'template', 'spec');
  pod.each('volumes', workload.spec?.template?.spec?.volumes, ({ ephemeral }, item) => {
    const spec = ephemeral?.volumeClaimTemplate?.spec;
    if (spec) claims.push({ spec, field: item.at('ephemeral', 'volumeClaimTemplate', 'spec') });
  });
  return claims;
}

export function claimTemplatesOf(workload: Workload): PersistentVolumeClaim[] | undefined {
  return isStatefulSet(workload) ? workload.spec?.volumeClaimTemplates : undefined;
}
