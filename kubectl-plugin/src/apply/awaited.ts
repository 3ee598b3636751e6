// Which resources and pools `apply` waits for.
import type { StepResult } from '@yurt-toolkit/cluster/apply';
import { rollsOut, type WaitTarget } from '@yurt-toolkit/cluster/status';
import type { PoolDiff, ResourceDiff } from '@yurt-toolkit/core/diff';
import { planNameOf } from '@yurt-toolkit/core/kinds';
import { deepEqual, Refusal, titleOf } from '@yurt-toolkit/core/model';
import { findDefinition } from '@yurt-toolkit/schemas';
import { printWarning } from '../terminal/index.js';
import type { Forecast } from './forecast.js';

/** Those of the input that start a rollout, and the others that it affects. */
export function awaitedAfter(results: readonly StepResult[], forecast: Forecast): WaitTarget[] {
  const { diffs, isInInput, nodePools } = forecast;
  const others = diffs.filter(({ resource }) => !isInInput(resource));
  // The input's NodePools count too, so that a repeated run does not pass while a new site still does not work.
  const affected = withinPools(
    others,
    ({ pool, change }) => change !== 'none' || nodePools.has(pool),
  );
  return [...results.map(({ step }) => step).filter(rollsOut), ...affected];
}

/** The pools that our controller is to remove. */
export function leavingPools({ diffs }: Forecast): WaitTarget[] {
  const ours = diffs.filter(({ target }) => target.openyurt === 'embedded');
  return withinPools(ours, ({ change, isPending }) => change === 'delete' && !isPending);
}

function withinPools(
  diffs: readonly ResourceDiff[],
  counts: (pool: PoolDiff) => boolean,
): WaitTarget[] {
  return diffs.flatMap(({ resource, pools, isGone }) => {
    const definition = findDefinition(resource.apiVersion, resource.kind);
    const names = pools.filter(counts).map(({ pool }) => pool);
    if (!definition || isGone || names.length === 0) return [];
    const { name = '', namespace } = resource.metadata;
    return [{ resource: definition, name, namespace, pools: new Set(names) }];
  });
}

/** One outside the input counts only if the input restarts its pods. A new pool waits for no stage. */
export function stagedAmong({ diffs, isInInput }: Forecast): (awaited: WaitTarget) => boolean {
  const staged = diffs.filter(({ resource, target, staging }) => {
    const hasPlan = target.openyurt === 'embedded' && planNameOf(resource) !== undefined;
    return isInInput(resource) ? hasPlan : staging !== undefined;
  });
  const titles = new Set(staged.map(({ resource }) => titleOf(resource)));
  return (awaited) => titles.has(titleOfAwaited(awaited));
}

/** A resource with a new spec says itself when it has been acted on. For others, only workloads do. */
export function outdatedWorkloads(
  edited: ReadonlySet<string>,
  { diffs }: Forecast,
): Map<string, number> {
  const workloads = diffs
    .filter(({ resource }) => !edited.has(titleOf(resource)))
    .flatMap(({ pools }) => pools.flatMap(({ outdated }) => outdated ?? []));
  return new Map(workloads.map(({ metadata }) => [metadata.uid, metadata.generation ?? 0]));
}

export function warnOfBlindSpots(edited: ReadonlySet<string>, { diffs }: Forecast): void {
  for (const { resource, target } of diffs) {
    const isSilent = resource.kind === 'PlatformAdmin' && target.openyurt !== 'embedded';
    if (!isSilent || !edited.has(titleOf(resource))) continue;
    printWarning(
      `OpenYurt does not report when it has acted on ${titleOf(resource)}, and its components are not known. To wait for their new pods, add --edgex-catalogue.`,
    );
  }
}

export function editedTitles(results: readonly StepResult[]): Set<string> {
  return new Set(
    results.flatMap(({ step: { live }, object }) =>
      live && object && !deepEqual(live.spec, object.spec) ? titleOf(object) : [],
    ),
  );
}

/** Offline pools are no failure, but some pool must have shown that what this run changed runs. */
export function requireProof(
  awaited: readonly WaitTarget[],
  results: readonly StepResult[],
  unreached: ReadonlySet<string>,
): void {
  const unchanged = new Set(
    results.flatMap(({ outcome, step }) => (outcome === 'unchanged' ? titleOfAwaited(step) : [])),
  );
  const titles = awaited.map(titleOfAwaited);
  const changed = titles.filter((title) => !unchanged.has(title));
  const witnesses = changed.length > 0 ? changed : titles;
  if (unreached.size === 0 || witnesses.some((title) => !unreached.has(title))) return;
  throw new Refusal(
    'Everything was applied, but every pool that it concerns is offline, so nothing shows that it runs. Check their nodes, and follow it with "kubectl yurt status --problems --watch".',
  );
}

function titleOfAwaited({ resource: { kind }, namespace, name }: WaitTarget): string {
  return titleOf({ kind, namespace, name });
}
