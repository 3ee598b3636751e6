// What LimitRanges fill in, and what they refuse.
import { listAt, type Path, quote, textAt, valueAt } from '../../model/index.js';
import type { Field } from '../field.js';
import type { ClaimTemplate } from './claims.js';
import {
  type ContainerAmounts,
  fieldInContainer,
  fieldOfAmount,
  peakOf,
  type PodAmounts,
  type Requirements,
  type Side,
} from './pod-amounts.js';
import {
  firstOf,
  formatAmount,
  noQuantities,
  type Quantities,
  quantitiesOf,
} from './quantities.js';

/** One item of a LimitRange. */
export interface Bounds {
  /** The name of the LimitRange. */
  readonly range: string;
  /** That of the item in the LimitRange. */
  readonly path: Path;
  readonly type: string | undefined;
  readonly min: Quantities;
  readonly max: Quantities;
  readonly ratio: Quantities;
  readonly defaults: Requirements;
}

export interface RangeViolation {
  readonly range: string;
  /** The place in the LimitRange that refuses it. */
  readonly bound: Path;
  readonly field: Field;
  /** Follows the name of the LimitRange. */
  readonly message: string;
}

/** Something that bounds apply to. */
interface Bounded extends Requirements {
  readonly noun: 'container' | 'pod' | 'claim';
  readonly fieldOf: (side: Side, name: string) => Field;
  readonly isDefault?: (side: Side, name: string) => boolean;
}

const singular = { requests: 'request', limits: 'limit' } as const;

/** A container's default limit falls back on the maximum, and its request on that or the minimum. */
export function boundsOf(limitRange: unknown): Bounds[] {
  const range = textAt(limitRange, ['metadata', 'name']) ?? '';
  return listAt(limitRange, ['spec', 'limits']).map((item, index) => {
    const read = (key: string): Quantities => quantitiesOf(valueAt(item, [key]));
    const [min, max, ratio] = [read('min'), read('max'), read('maxLimitRequestRatio')];
    const limits = firstOf(read('default'), max);
    const defaults = { limits, requests: firstOf(read('defaultRequest'), firstOf(limits, min)) };
    const path = ['spec', 'limits', index];
    return { range, path, type: textAt(item, ['type']), min, max, ratio, defaults };
  });
}

/** Of defaults that differ the server may take either, so the amount cannot be told. */
export function containerDefaults(all: readonly Bounds[]): Requirements {
  const agreed = (side: Side): Quantities => {
    const amounts = new Map<string, bigint | undefined>();
    for (const { defaults } of all.filter(({ type }) => type === 'Container')) {
      for (const [name, amount] of defaults[side]) {
        amounts.set(name, amounts.has(name) && amounts.get(name) !== amount ? undefined : amount);
      }
    }
    return amounts;
  };
  return { requests: agreed('requests'), limits: agreed('limits') };
}

/** `pod` has the defaults of these bounds. */
export function rangeViolationsOf(
  pod: PodAmounts,
  claims: readonly ClaimTemplate[],
  all: readonly Bounds[],
): RangeViolation[] {
  return all.flatMap((bounds) => {
    switch (bounds.type) {
      case 'Container':
        return [
          ...pod.containers.flatMap((container) => containerViolations(container, pod, bounds)),
          ...budgetViolations(pod, bounds),
        ];
      case 'Pod': {
        const fieldOf = (side: Side, name: string): Field => fieldOfAmount(pod, side, name);
        return outOfBounds({ ...pod, noun: 'pod', fieldOf }, bounds);
      }
      case 'PersistentVolumeClaim':
        return claims.flatMap((claim) => outOfBounds(boundedClaim(claim), bounds));
      default:
        return [];
    }
  });
}

function boundedClaim({ spec, field }: ClaimTemplate): Bounded {
  return {
    noun: 'claim',
    requests: quantitiesOf(spec.resources?.requests),
    limits: noQuantities,
    fieldOf: (side, name) => field.at('resources', side, name),
  };
}

function containerViolations(
  container: ContainerAmounts,
  pod: PodAmounts,
  bounds: Bounds,
): RangeViolation[] {
  const { requests, limits, own } = container;
  const fieldOf = (side: Side, name: string): Field => fieldInContainer(container, side, name);
  const isDefault = (side: Side, name: string): boolean => !own[side].has(name);
  const violations = outOfBounds(
    { noun: 'container', requests, limits, fieldOf, isDefault },
    bounds,
  );
  for (const name of bounds.defaults.limits.keys()) {
    const limit = limits.get(name);
    if (limit === undefined || !isDefault('limits', name)) continue;
    const given = `gives this container a limit of ${formatAmount(name, limit)} for ${quote(name)}`;
    const [request = 0n, podLimit = limit] = [requests.get(name), pod.budget.limits.get(name)];
    if (request > limit) {
      const message = `${given}, which is below its request of ${formatAmount(name, request)}. Set a limit, or lower the request.`;
      violations.push({
        range: bounds.range,
        bound: bounds.path,
        field: fieldOf('requests', name),
        message,
      });
    } else if (limit > podLimit && container.role === 'regular') {
      const message = `${given}, which is above that of the pod. Set a lower one.`;
      violations.push({
        range: bounds.range,
        bound: bounds.path,
        field: fieldOf('limits', name),
        message,
      });
    }
  }
  return violations;
}

function budgetViolations(
  { budget, containers, field }: PodAmounts,
  bounds: Bounds,
): RangeViolation[] {
  return [...budget.requests].flatMap(([name, allowed]) => {
    if (allowed === undefined || !bounds.defaults.requests.has(name)) return [];
    const before = peakOf(containers, ({ own }) => own.requests).get(name) ?? 0n;
    const after = peakOf(containers, ({ requests }) => requests).get(name) ?? 0n;
    if (before > allowed || after <= allowed) return [];
    const message = `gives containers a request for ${quote(name)}, so that together they ask for ${formatAmount(name, after)}, and the pod for only ${formatAmount(name, allowed)}. Raise the pod's request, or set theirs.`;
    return {
      range: bounds.range,
      bound: bounds.path,
      field: field.at('resources', 'requests', name),
      message,
    };
  });
}

/** At most one for each resource, since one amount often breaks several bounds. */
function outOfBounds(subject: Bounded, { range, path, min, max, ratio }: Bounds): RangeViolation[] {
  const names = new Set([...min.keys(), ...max.keys(), ...ratio.keys()]);
  return [...names].flatMap((name) => {
    const under = (key: string, fault: Fault | undefined): RangeViolation | undefined =>
      fault && {
        range,
        bound: [...path, key, name],
        field: subject.fieldOf(fault.side, name),
        message: fault.message,
      };
    return (
      under('max', pastBound(subject, name, 'most', max.get(name))) ??
      under('min', pastBound(subject, name, 'least', min.get(name))) ??
      under('maxLimitRequestRatio', pastRatio(subject, name, ratio.get(name))) ??
      []
    );
  });
}

interface Fault {
  readonly side: Side;
  readonly message: string;
}

function pastBound(
  subject: Bounded,
  name: string,
  end: 'most' | 'least',
  bound: bigint | undefined,
): Fault | undefined {
  if (bound === undefined) return undefined;
  const rule = `allows a ${subject.noun} at ${end} ${formatAmount(name, bound)} of ${quote(name)}`;
  const needed = end === 'most' && subject.noun !== 'claim' ? 'limits' : 'requests';
  if (!subject[needed].has(name)) {
    return { side: needed, message: `${rule}, so it needs a ${singular[needed]}. Set one.` };
  }
  for (const side of [needed, needed === 'limits' ? 'requests' : 'limits'] as const) {
    const amount = subject[side].get(name);
    if (amount === undefined || (end === 'most' ? amount <= bound : amount >= bound)) continue;
    const advice = `${end === 'most' ? 'Lower' : 'Raise'} it, or change the range.`;
    return { side, message: `${rule}, but its ${describe(subject, side, name)}. ${advice}` };
  }
  return undefined;
}

function pastRatio(subject: Bounded, name: string, ratio: bigint | undefined): Fault | undefined {
  if (ratio === undefined || subject.noun === 'claim') return undefined;
  const rule = `allows a ${subject.noun}'s limit of ${quote(name)} to be at most ${Number(ratio) / 1e9} times its request`;
  for (const side of ['requests', 'limits'] as const) {
    if (subject[side].has(name) && subject[side].get(name) !== 0n) continue;
    return { side, message: `${rule}, so it needs a ${singular[side]} above 0. Set one.` };
  }
  const [request, limit] = [subject.requests.get(name), subject.limits.get(name)];
  if (request === undefined || limit === undefined) return undefined;
  // The server divides floating-point numbers of thousandths, and its rounding decides a tie.
  const millis = (nanos: bigint): number => Number(nanos / 1_000_000n);
  if ((millis(limit) / millis(request)) * 1000 <= millis(ratio)) return undefined;
  const message = `${rule}, but its ${describe(subject, 'limits', name)} and its ${describe(subject, 'requests', name)}. Bring them closer together.`;
  return { side: subject.isDefault?.('limits', name) ? 'requests' : 'limits', message };
}

function describe(subject: Bounded, side: Side, name: string): string {
  const amount = formatAmount(name, subject[side].get(name) ?? 0n);
  return `${subject.isDefault?.(side, name) ? 'default ' : ''}${singular[side]} is ${amount}`;
}
