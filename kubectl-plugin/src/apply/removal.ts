// What `apply` removes, and whether that needs the user's word.
import { ClusterError } from '@yurt-toolkit/cluster';
import {
  confirmRemoval,
  type Step,
  type StepResult,
  withdrawConfirmation,
} from '@yurt-toolkit/cluster/apply';
import { isRemoval, type PoolDiff, type ResourceDiff } from '@yurt-toolkit/core/diff';
import type { ComponentSet } from '@yurt-toolkit/core/kinds';
import { componentOf, holdCauses, type HoldReason } from '@yurt-toolkit/core/live';
import {
  count,
  deepEqual,
  joinWords,
  Refusal,
  runtimeFor,
  titleOf,
  valueAt,
} from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import type { ClusterInput } from '../cluster/input.js';
import { printError, printWarning } from '../terminal/index.js';
import { type Forecast, mergedObject } from './forecast.js';

/** The pools in which one resource loses its workloads, or volume claims. */
interface Loss {
  readonly diff: ResourceDiff;
  readonly pools: readonly PoolDiff[];
}

const interimAdvice =
  'They would be made again, but OpenYurt sees the new NodePools before the new resource. To keep them, first add the new labels, then change the selector, and then drop the old labels.';

export class Removals {
  /** What the input asks for. */
  private readonly own: Loss[];
  /** What was asked for earlier in the input's NodePools, by resources outside the input. */
  private readonly standing: Loss[];
  /** What OpenYurt's manager would delete between two stages of the run. */
  private readonly interim: Loss[];

  constructor(
    private readonly forecast: Forecast,
    private readonly input: ClusterInput,
    private readonly previews: readonly StepResult[],
  ) {
    const { diffs, isInInput } = forecast;
    const isOwn = (pool: PoolDiff, { owners }: ResourceDiff): boolean =>
      pool.isPending !== true || owners.some(isInInput);
    this.own = lossesIn(diffs, isOwn);
    this.standing = lossesIn(diffs, (pool, diff) => !isOwn(pool, diff)).filter(reasonOf);

    const keyOf = ({ pool }: PoolDiff, { resource }: ResourceDiff): string =>
      `${titleOf(resource)} ${pool}`;
    const lasting = new Set(
      this.own.flatMap(({ diff, pools }) => pools.map((pool) => keyOf(pool, diff))),
    );
    const isOpenYurts = ({ target }: ResourceDiff): boolean => target.openyurt !== 'embedded';
    const interim =
      previews.some(relabelsPool) && diffs.some(isOpenYurts) ? forecast.interim() : [];
    this.interim = lossesIn(
      interim.filter(isOpenYurts),
      (pool, diff) => !lasting.has(keyOf(pool, diff)),
    );
  }

  /** Says what will go. Throws a refusal if the run must not go on. */
  announce(isAllowed: boolean): void {
    const released = isAllowed ? this.confirmable() : this.own;
    for (const loss of released) printWarning(describeLoss(loss));
    for (const loss of this.interim) printWarning(`${describeLoss(loss)} ${interimAdvice}`);
    for (const { diff } of this.standing.filter((loss) => !released.includes(loss))) {
      printWarning(
        `${titleOf(diff.resource)} has an earlier removal on hold, which stays so. See "kubectl yurt status -A".`,
      );
    }
    const blind = this.previews.filter((preview) => this.isUnjudged(preview));
    if (blind.length > 0) printWarning(describeUnjudged(blind));

    const reasons = [...this.own, ...this.interim].flatMap((loss) => reasonOf(loss) ?? []);
    const causes = [...new Set(reasons)].map((reason) => holdCauses[reason]);
    // Our controller holds what we could not see. OpenYurt's does not.
    if (blind.some(({ step }) => step.live && !this.isGuarded(step))) {
      causes.push('it could not be checked');
    }
    if (isAllowed || causes.length === 0) return;
    throw new Refusal(
      `Nothing was applied: this removal must be confirmed, because ${joinWords(causes, 'and')}. Check the selectors, the lists of pools, the replicas and the NodePools' labels. If you mean it, add --allow-removal.`,
    );
  }

  /**
   * Once everything is applied, tells our controller what the user allowed, and takes back what an
   * earlier run allowed. Gives false if a removal may still be held.
   */
  async confirm(isAllowed: boolean): Promise<boolean> {
    const { client } = this.input;
    const names = new Map<Resource, Set<string>>();
    for (const { diff, pools } of isAllowed ? this.confirmable() : []) {
      // A set is only gone when its PlatformAdmin drops it, and its component's name confirms that.
      const leaving = diff.isGone
        ? [componentOf(diff.resource as ComponentSet).name]
        : pools.map(({ pool }) => pool);
      for (const owner of diff.target.openyurt === 'embedded' ? diff.owners : []) {
        names.set(owner, new Set([...(names.get(owner) ?? []), ...leaving]));
      }
    }
    let isConfirmed = true;
    for (const [owner, leaving] of names) {
      const failure = await failureOf(confirmRemoval(client, owner, [...leaving]));
      if (failure === undefined) continue;
      printError(`The removal in ${titleOf(owner)} is not confirmed. ${failure.message}`);
      isConfirmed = false;
    }

    const { diffs, isInInput, nodePools } = this.forecast;
    const busy = new Set(lossesIn(diffs, () => true).flatMap(({ diff }) => diff.owners));
    const touched = diffs.filter(
      ({ owners, pools }) =>
        owners.some(isInInput) ||
        pools.some(({ pool, change }) => change !== 'none' && nodePools.has(pool)),
    );
    for (const owner of new Set(touched.flatMap(({ owners }) => owners))) {
      const failure = busy.has(owner)
        ? undefined
        : await failureOf(withdrawConfirmation(client, owner));
      if (failure) printWarning(`${titleOf(owner)} keeps an old confirmation. ${failure.message}`);
    }
    return isConfirmed;
  }

  /** The flag is for what the input removes. Only if that is nothing can it mean an earlier hold. */
  private confirmable(): readonly Loss[] {
    return this.own.length > 0 ? this.own : this.standing;
  }

  /** Whether RBAC hides something that decides what this object removes. */
  private isUnjudged(preview: StepResult): boolean {
    const { live, stored } = this.input;
    const { step } = preview;
    if (stored.isForbidden(step)) return true;
    if (step.resource.kind === 'NodePool') return live.partial.length > 0 && relabelsPool(preview);
    const hidesPools = live.unreadable.includes('nodepools');
    return hidesPools && changes(preview, ['spec', 'nodepoolSelector']);
  }

  private isGuarded({ resource: { kind } }: Step): boolean {
    const kinds = kind === 'NodePool' ? ['YurtAppSet', 'YurtAppDaemon'] : [kind];
    return kinds.every((each) => runtimeFor(this.input.settings, each) === 'embedded');
  }
}

function lossesIn(
  diffs: readonly ResourceDiff[],
  counts: (pool: PoolDiff, diff: ResourceDiff) => boolean,
): Loss[] {
  return diffs
    .map((diff) => ({
      diff,
      pools: diff.pools.filter((pool) => isRemoval(pool) && counts(pool, diff)),
    }))
    .filter(({ pools }) => pools.length > 0);
}

function reasonOf({ diff: { hold }, pools }: Loss): HoldReason | undefined {
  const held = new Set(hold?.pools);
  return pools.some(({ pool }) => held.has(pool)) ? hold?.reason : undefined;
}

function relabelsPool(preview: StepResult): boolean {
  return preview.step.resource.kind === 'NodePool' && changes(preview, ['metadata', 'labels']);
}

function changes(preview: StepResult, path: readonly string[]): boolean {
  const { live } = preview.step;
  return (
    live !== undefined && !deepEqual(valueAt(live, path), valueAt(mergedObject(preview), path))
  );
}

/** It names every pool, since the user is asked to confirm just these. */
function describeLoss({ diff, pools }: Loss): string {
  const total = diff.pools.filter(({ change }) => change !== 'create').length;
  const deleted = pools.filter(({ change }) => change === 'delete');
  const withClaims = pools.filter(({ claims }) => claims === 'deleted');
  const names = (some: readonly PoolDiff[]): string => some.map(({ pool }) => pool).join(', ');
  const parts = [
    deleted.length > 0 && `${deleted.length} of ${count(total, 'workload')}, in ${names(deleted)}`,
    withClaims.length > 0 && `volume claims, with their data, in ${names(withClaims)}`,
  ];
  return `${titleOf(diff.resource)}: applying this deletes ${parts.filter(Boolean).join('. It also deletes ')}.`;
}

function describeUnjudged(previews: readonly StepResult[]): string {
  return `It is not known whether ${count(previews.length, 'object')} of the input would remove workloads. To check that, you need the right to read them, the NodePools, and the sets and daemons of all namespaces.`;
}

async function failureOf(write: Promise<void>): Promise<ClusterError | undefined> {
  try {
    await write;
    return undefined;
  } catch (error) {
    if (error instanceof ClusterError) return error;
    throw error;
  }
}
