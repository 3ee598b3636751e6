import { type ComponentSet, type PlatformAdmin, poolsOfAdmin } from '../kinds/index.js';
import { listAt, ownValue, textAt, valueAt } from '../model/index.js';
import { confirmationFor, confirmationOf, spentConfirmationKey } from './confirmation.js';
import type { LiveObject } from './object.js';
import { type Hold, type HoldReason, reasonToHold } from './removal.js';

/** What the YurtAppSet of a PlatformAdmin's component runs. */
export interface RunningComponent {
  readonly name: string;
  readonly pools: readonly string[];
  readonly spentConfirmation: string | undefined;
}

export function componentOf({ metadata, spec }: ComponentSet | LiveObject): RunningComponent {
  const label = ['workloadTemplate', 'deploymentTemplate', 'metadata', 'labels', 'app'];
  const pools = [
    ...listAt(spec, ['pools']),
    ...listAt(spec, ['topology', 'pools']).map((pool) => valueAt(pool, ['name'])),
  ];
  return {
    name: textAt(spec, ['workload', ...label]) ?? textAt(spec, label) ?? metadata.name ?? '',
    pools: pools.filter((pool) => typeof pool === 'string'),
    spentConfirmation: ownValue(metadata.annotations, spentConfirmationKey),
  };
}

/** A component that goes is a set that loses all its workloads. Its own name confirms that. */
export function holdOfComponents(
  admin: PlatformAdmin,
  leaving: readonly RunningComponent[],
): Hold | undefined {
  const confirmation = confirmationOf(admin.metadata.annotations);
  const poolsLeft = poolsOfAdmin(admin).length;
  const reasonFor = (component: RunningComponent): HoldReason | undefined => {
    const isNamed = confirmation?.names.has(component.name) === true;
    if (isNamed && component.spentConfirmation !== confirmation.digest) return undefined;
    const workloads = component.pools.length;
    return reasonToHold({ workloads, outOf: workloads, poolsLeft, deletesClaims: false });
  };
  const held = leaving.filter(reasonFor);
  const reason = held[0] && reasonFor(held[0]);
  if (reason === undefined) return undefined;
  const components = held.map(({ name }) => name).sort();
  const spent = held.map(({ spentConfirmation }) => spentConfirmation);
  return {
    reason,
    components,
    pools: [...new Set(held.flatMap(({ pools }) => pools))].sort(),
    confirmation: confirmationFor(components, spent),
    isSpent: components.some((name) => confirmation?.names.has(name)),
  };
}
