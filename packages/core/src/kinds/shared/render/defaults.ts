import {
  hasTrait,
  type LabelSelector,
  type PersistentVolumeClaim,
  type PodTemplateSpec,
  type Target,
} from '@yurt-toolkit/schemas';
import { withClaimDefaults, withValue } from '../../../kubernetes/index.js';
import { withWebhookPodDefaults } from '../pod-defaults.js';
import { isBetaSet, type WorkloadResource } from '../render/resource.js';

export const defaultHistoryLimit = 10;

interface TemplateSpec {
  selector?: LabelSelector;
  template?: PodTemplateSpec;
  volumeClaimTemplates?: PersistentVolumeClaim[];
}

/** What the target's mutating webhook gives a YurtAppSet, UnitedDeployment or YurtAppDaemon. */
export function withWorkloadDefaults<R extends WorkloadResource>(resource: R, target: Target): R {
  if (resource.spec === undefined) return resource;
  const limited =
    resource.spec.revisionHistoryLimit === undefined
      ? withValue(resource, ['spec', 'revisionHistoryLimit'], defaultHistoryLimit)
      : resource;
  const general: WorkloadResource = limited;
  if (isBetaSet(general) || general.spec?.workloadTemplate === undefined) return limited;
  // The limit is lost again when the defaulted set is converted back.
  if (general.kind === 'YurtAppSet' && hasTrait(target, 'convertsAlphaSets')) return resource;

  const { selector } = general.spec;
  const workloadTemplate = { ...general.spec.workloadTemplate };
  const { deploymentTemplate, statefulSetTemplate } = workloadTemplate;
  if (deploymentTemplate !== undefined) {
    const spec = withSpecDefaults(deploymentTemplate.spec, selector, target);
    workloadTemplate.deploymentTemplate = { ...deploymentTemplate, spec };
  }
  if (statefulSetTemplate !== undefined) {
    const spec = withSpecDefaults(statefulSetTemplate.spec, selector, target);
    workloadTemplate.statefulSetTemplate = { ...statefulSetTemplate, spec };
  }
  return { ...limited, spec: { ...general.spec, workloadTemplate } };
}

function withSpecDefaults<S extends TemplateSpec>(
  written: S,
  selector: LabelSelector,
  target: Target,
): S {
  const spec = { ...written, selector };
  if (spec.template?.spec !== undefined) {
    const podSpec = withWebhookPodDefaults(spec.template.spec, target);
    spec.template = { ...spec.template, spec: podSpec };
  }
  if (spec.volumeClaimTemplates !== undefined) {
    spec.volumeClaimTemplates = spec.volumeClaimTemplates.map((claim) => ({
      ...(target.openyurt === 'embedded' ? claim : withRoundedAmounts(claim)),
      status: { phase: 'Pending', ...claim.status },
    }));
  }
  return spec;
}

/** The revisions that our controller has stored have them as they were written. */
function withRoundedAmounts(claim: PersistentVolumeClaim): PersistentVolumeClaim {
  const { resources } = withClaimDefaults(claim.spec);
  return resources ? withValue(claim, ['spec', 'resources'], resources) : claim;
}
