// What a pod and its containers ask for, once the API server has filled in all defaults.
import type { Container, PodSpec } from '@yurt-toolkit/schemas';
import type { Field } from '../field.js';
import { listContainers, type PodContainer } from '../pod/context.js';
import {
  firstOf,
  formatAmount,
  largerOf,
  noQuantities,
  type Quantities,
  quantitiesOf,
  sumOf,
} from './quantities.js';

export const sides = ['requests', 'limits'] as const;
export type Side = (typeof sides)[number];
export type Requirements = Readonly<Record<Side, Quantities>>;

const noRequirements: Requirements = { requests: noQuantities, limits: noQuantities };

export interface ContainerAmounts extends PodContainer, Requirements {
  /** Without the defaults of LimitRanges. */
  readonly own: Requirements;
}

/** `requests` and `limits` are those of the whole pod, without its overhead. */
export interface PodAmounts extends Requirements {
  /** The place of the pod's spec. */
  readonly field: Field;
  readonly containers: readonly ContainerAmounts[];
  /** What the pod sets for all its containers together. */
  readonly budget: Requirements;
}

/** `defaults` are those that LimitRanges give each container. */
export function podAmounts(
  spec: PodSpec,
  field: Field,
  defaults: Requirements = noRequirements,
): PodAmounts {
  const containers = listContainers(spec, field).map(({ container, field: place, role }) => {
    const limits = quantitiesOf(container.resources?.limits);
    const requests = firstOf(quantitiesOf(container.resources?.requests), limits);
    return {
      container,
      field: place,
      role,
      own: { requests, limits },
      requests: firstOf(requests, defaults.requests),
      limits: firstOf(limits, defaults.limits),
    };
  });
  const budget = field.has('PodLevelResources') ? budgetOf(spec, containers) : noRequirements;
  const total = (side: Side): Quantities =>
    firstOf(
      budget[side],
      peakOf(containers, (container) => container[side]),
    );
  return { field, containers, budget, requests: total('requests'), limits: total('limits') };
}

/** What quotas and the scheduler count. Overhead raises only the limits that the pod has. */
export function withOverhead({ requests, limits }: Requirements, overhead: unknown): Requirements {
  const extra = quantitiesOf(overhead);
  const limited = new Map([...extra].filter(([name]) => limits.get(name)));
  return { requests: sumOf(requests, extra), limits: sumOf(limits, limited) };
}

/** The most that containers have at any one time. Sidecars run beside all that follow them. */
export function peakOf<C extends PodContainer>(
  containers: readonly C[],
  amountsOf: (container: C) => Quantities,
): Quantities {
  let [running, peak] = [noQuantities, noQuantities];
  for (const container of containers) {
    const together = sumOf(running, amountsOf(container));
    if (container.role === 'init') peak = largerOf(peak, together);
    else running = together;
  }
  return largerOf(peak, running);
}

/** Where an amount of the whole pod is best changed: in its budget, or its largest container. */
export function fieldOfAmount(pod: PodAmounts, side: Side, name: string): Field {
  const largest = pod.containers.reduce<ContainerAmounts | undefined>(
    (best, one) =>
      best && (best[side].get(name) ?? 0n) >= (one[side].get(name) ?? 0n) ? best : one,
    undefined,
  );
  if (largest && !pod.budget[side].has(name)) return fieldInContainer(largest, side, name);
  return pod.field.at('resources', side, name);
}

/** A limit that is written alone is the request too. */
export function fieldInContainer(amounts: ContainerAmounts, side: Side, name: string): Field {
  const { container, field, own } = amounts;
  const isLimit = own.limits.has(name) && !quantitiesOf(container.resources?.requests).has(name);
  return field.at('resources', isLimit ? 'limits' : side, name);
}

/** A pod with limits gets its containers' own total as its request or, failing that, the limit. */
function budgetOf({ resources }: PodSpec, containers: readonly ContainerAmounts[]): Requirements {
  const [requests, limits] = [quantitiesOf(resources?.requests), quantitiesOf(resources?.limits)];
  if (limits.size === 0) return { requests, limits };
  const total = peakOf(containers, ({ own }) => own.requests);
  const shared = new Map([...total].filter(([name]) => name === 'cpu' || name === 'memory'));
  return { requests: firstOf(requests, firstOf(shared, limits)), limits };
}

/** A copy whose containers have their requests and limits as a pod is stored with them. */
export function withFilledResources(spec: PodSpec, defaults: Requirements): PodSpec {
  const spelled = (amounts: Quantities): Record<string, string> =>
    Object.fromEntries(
      [...amounts].flatMap(([name, nanos]) =>
        nanos === undefined ? [] : [[name, formatAmount(name, nanos)]],
      ),
    );
  const filled = (container: Container): Container => {
    const { resources } = container;
    const limits = { ...spelled(defaults.limits), ...resources?.limits };
    const requests = {
      ...spelled(defaults.requests),
      ...resources?.limits,
      ...resources?.requests,
    };
    const lists = Object.entries({ limits, requests }).filter(
      ([, list]) => Object.keys(list).length > 0,
    );
    return { ...container, resources: { ...resources, ...Object.fromEntries(lists) } };
  };
  const { containers, initContainers } = spec;
  return {
    ...spec,
    ...(containers && { containers: containers.map(filled) }),
    ...(initContainers && { initContainers: initContainers.map(filled) }),
  };
}
