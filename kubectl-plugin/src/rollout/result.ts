import { ClusterClient } from '@yurt-toolkit/cluster';
import { displayName } from '@yurt-toolkit/cluster/apply';
import { type RolloutState, steer, type Steering } from '@yurt-toolkit/cluster/rollout';
import { dryRunSuffixes } from '../definitions/cluster-options.js';
import type { RolloutWriteOptions } from '../definitions/rollout.js';
import { toJson } from '../reporters/json-list.js';
import { print, printNote, sanitize } from '../terminal/index.js';

/** How each JSON result begins. */
export function identityOf({ object: { apiVersion, kind, metadata } }: RolloutState): object {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
}

export interface Result {
  readonly outcome: string;
  /** What follows from it, in sentences. */
  readonly effect: string;
  /** Further fields for JSON. */
  readonly details?: object;
}

/** Makes a write as `--dry-run` says. */
export async function carryOut(
  { dryRun = 'none' }: RolloutWriteOptions,
  write: (isDryRun: boolean) => Promise<void>,
): Promise<void> {
  if (dryRun !== 'client') await write(dryRun === 'server');
}

/** As kubectl does: `yurtappset.apps.openyurt.io/web paused`. */
export async function printResult(
  state: RolloutState,
  { outcome, effect, details }: Result,
  { dryRun = 'none', output }: RolloutWriteOptions,
): Promise<void> {
  if (output === 'json') {
    await print(toJson({ ...identityOf(state), outcome, message: effect, dryRun, ...details }));
  } else {
    const name = displayName(state.api, state.object.metadata.name);
    await print(`${sanitize(name)} ${outcome}${dryRunSuffixes[dryRun]}\n`);
    if (effect) printNote(effect);
  }
}

export async function steerAndPrint(
  client: ClusterClient,
  state: RolloutState,
  steering: Steering & Result,
  options: RolloutWriteOptions,
): Promise<void> {
  await carryOut(options, (isDryRun) => steer(client, state, steering, isDryRun));
  await printResult(state, steering, options);
}
