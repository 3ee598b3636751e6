import type { PodResourceClaim, ResourceRequirements } from '@yurt-toolkit/schemas';
import { ownValue, quote } from '../../model/index.js';
import { peakOf } from '../admission/pod-amounts.js';
import {
  firstOf,
  formatAmount,
  noQuantities,
  type Quantities,
  quantitiesOf,
} from '../admission/quantities.js';
import { checkSyntaxOfAll } from '../amounts.js';
import {
  checkAmounts,
  checkHugePagesHaveCompany,
  checkResources,
  isHugePages,
} from '../container/resources.js';
import { checkOneOf } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkDnsSubdomain, checkUniqueLabel } from '../names.js';
import type { PodContainer, PodContext } from './context.js';

const claimSources = { fields: ['resourceClaimName', 'resourceClaimTemplateName'] } as const;

/** The resources that belong to the pod as a whole. */
export function checkPodResources({ spec, containers }: PodContext, field: Field): void {
  if (spec.overhead !== undefined) {
    checkAmounts(spec.overhead, field.at('overhead'), 'container');
    checkHugePagesHaveCompany([spec.overhead], field.at('overhead'));
  }
  if (spec.resourceClaims !== undefined && field.has('DynamicResourceAllocation')) {
    checkResourceClaims(spec.resourceClaims, field);
  }
  if (spec.resources === undefined) return;
  const budget = field.at('resources');
  if (field.has('PodLevelResources')) checkBudget(spec.resources, budget, containers);
  else {
    for (const side of ['limits', 'requests'] as const) {
      checkSyntaxOfAll(spec.resources[side], budget.at(side));
    }
  }
}

function checkResourceClaims(claims: readonly PodResourceClaim[], field: Field): void {
  const names = new Map<string, Field>();
  field.each('resourceClaims', claims, (claim, item) => {
    checkUniqueLabel(claim.name, item.at('name'), names, 'claim name');
    const source = checkOneOf(claim, item, claimSources);
    if (source !== undefined) checkDnsSubdomain(claim[source], item.at(source));
  });
}

function checkBudget(
  budget: ResourceRequirements,
  field: Field,
  containers: readonly PodContainer[],
): void {
  checkResources(budget, field, 'pod');
  if (budget.claims !== undefined) {
    const message =
      'Only a container can use a resource claim. Move "claims" to the resources of one.';
    field.at('claims').report('forbidden-field', message);
  }
  for (const name of Object.keys({ ...budget.limits, ...budget.requests })) {
    // A pod that has a limit and no request is given its containers' total as the request.
    const side = ownValue(budget.requests, name) === undefined ? 'limits' : 'requests';
    const allowed = quantitiesOf(budget[side]).get(name);
    const limitsCount = field.judgesPods || isHugePages(name);
    const requestsOf = ({ container: { resources } }: PodContainer): Quantities =>
      firstOf(
        quantitiesOf(resources?.requests),
        limitsCount ? quantitiesOf(resources?.limits) : noQuantities,
      );
    const needed = peakOf(containers, requestsOf).get(name) ?? 0n;
    if (allowed !== undefined && needed > allowed) {
      const message = `The containers together ask for ${formatAmount(name, needed)} of ${quote(name)}, which is more than the pod has. Raise this amount, or lower theirs.`;
      field.at(side, name).report('pod-resources-exceeded', message);
    } else checkContainerLimits(name, quantitiesOf(budget.limits).get(name), containers);
  }
}

function checkContainerLimits(
  name: string,
  podLimit: bigint | undefined,
  containers: readonly PodContainer[],
): void {
  if (podLimit === undefined) return;
  for (const { container, field, role } of containers) {
    const limit = quantitiesOf(container.resources?.limits).get(name) ?? 0n;
    if (role !== 'regular' || limit <= podLimit) continue;
    const message = `This container's limit of ${quote(name)} is above that of the pod. Lower it, or raise the pod's.`;
    field.at('resources', 'limits', name).report('pod-resources-exceeded', message);
  }
}
