import { diffResources, type ResourceDiff } from '@yurt-toolkit/core/diff';
import { checkObject } from '@yurt-toolkit/core/engine';
import {
  convert,
  createScope,
  type Scope,
  type WorkloadResource,
  writtenForm,
} from '@yurt-toolkit/core/kinds';
import { fieldsOf, type LiveObject, speltLike } from '@yurt-toolkit/core/live';
import { deepEqual, formatPath, Refusal } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { fieldManager } from '../apply/step.js';
import { ClusterError } from '../errors/errors.js';
import { findRevision, historyOf, type PastRevision, writtenWith } from './history.js';
import type { RolloutState } from './state.js';

export interface Undo {
  readonly to: PastRevision;
  readonly restored: WorkloadResource;
  /** What it does to each pool, compared with what the spec asks for now. */
  readonly diff: ResourceDiff | undefined;
}

/** Works out an undo, and refuses one that would not run. It writes nothing. */
export function planUndo(state: RolloutState, number?: number): Undo {
  const { title, resource, settings, target, scope } = state;
  const history = historyOf(state);
  const to = number ? findRevision(state, history, number) : previousRevision(state, history);
  const refusal = `${title} cannot go back to revision ${to.revision}`;
  const past = writtenWith(state, to.content);
  if (past === undefined) {
    throw new Refusal(
      `${refusal}, which was made of another API version. Apply the manifest that you had then.`,
    );
  }
  const restored = convert(
    speltLike(writtenForm(resource).resource, past, target),
    resource.apiVersion,
  );
  // A fault that it has already, such as a missing plan, must not stand in the way of a recovery.
  const errorsOf = (version: WorkloadResource): string[] =>
    checkObject(version, settings, { scope, previous: () => resource })
      .findings.filter(({ severity }) => severity === 'error')
      .map(({ path, message }) => `${formatPath(path)}: ${message}`);
  const standing = new Set(errorsOf(resource));
  const error = errorsOf(restored).find((text) => !standing.has(text));
  if (error !== undefined) throw new Refusal(`${refusal}. ${error}`);

  const others = [...scope.all('NodePool'), ...scope.all('YurtAppOverrider')];
  const scopeWith = (version: WorkloadResource): Scope =>
    createScope([...others, { resource: version, target }], { complete: scope.complete });
  return { to, restored, diff: diffResources(scopeWith(resource), scopeWith(restored))[0] };
}

/** Halfway through a rollout, the one before may be another attempt that never completed. */
function previousRevision(
  { title, rollout }: RolloutState,
  history: readonly PastRevision[],
): PastRevision {
  const others = history.filter(({ isCurrent }) => !isCurrent);
  const completed = others.find(({ name }) => name === rollout?.record.completed.revision);
  const previous = completed ?? others.at(-1);
  if (previous) return previous;
  throw new Refusal(
    `${title} has no earlier revision. Apply the manifest that you want back. spec.revisionHistoryLimit says how many are kept.`,
  );
}

/** It writes as `apply` does, so that the next one meets no conflict. */
export async function undo(
  client: ClusterClient,
  { title, api, object, resource }: RolloutState,
  { restored }: Undo,
  dryRun: boolean,
): Promise<void> {
  const present = fieldsOf(resource.spec);
  const patch = Object.entries(fieldsOf(restored.spec))
    .filter(([key, value]) => !deepEqual(value, present[key]))
    .map(([key, value]) => ({ op: 'add', path: `/spec/${key}`, value }));
  // The status changes all the time during a rollout, so only a new spec is a reason to stop.
  const write = async (latest: LiveObject): Promise<LiveObject | undefined> =>
    deepEqual(latest.spec, object.spec)
      ? client.amend(api, latest, patch, { fieldManager, dryRun })
      : undefined;
  if (await client.withLatest(api, object, write)) return;
  throw new ClusterError(
    'conflict',
    `Someone has just changed ${title}, so nothing was undone. Look at its history, and try again.`,
  );
}
