// Each of these writes only annotations of its own, which no manifest holds.
import { planNameOf, rolloutKeys } from '@yurt-toolkit/core/kinds';
import { type Rollout, summarizeRollout } from '@yurt-toolkit/core/live';
import { ownValue, quote, Refusal, runtimeName } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import type { RolloutState } from './state.js';

/** Not the manager of `apply`, whose next run would remove them. Flux evicts any named `kubectl*`. */
export const steeringManager = 'yurt-toolkit-rollout';

/** What a request comes to. Making one writes nothing, so it also tells whether an action applies. */
export interface Steering {
  /** One or two words, such as `paused` or `already paused`. */
  readonly outcome: string;
  /** What follows from it, in sentences. */
  readonly effect: string;
  /** `null` removes one. It is empty if there is nothing to do. */
  readonly annotations: Readonly<Record<string, string | null>>;
}

export const steerings = { pause, resume, approve, abort };
export type SteeringAction = keyof typeof steerings;

export async function steer(
  client: ClusterClient,
  { api, object }: RolloutState,
  { annotations }: Steering,
  dryRun = false,
): Promise<void> {
  if (Object.keys(annotations).length === 0) return;
  const options = { fieldManager: steeringManager, dryRun };
  await client.patch(api, object.metadata, { metadata: { annotations } }, options);
}

/** Throws a refusal for a resource that is not rolled out in stages. */
export function stagedRollout({ title, resource, target, rollout }: RolloutState): Rollout {
  if (rollout) return rollout;
  const cause =
    target.openyurt === 'embedded'
      ? `It follows no plan. Give it the annotation ${rolloutKeys.plan}, with the name of a RolloutPlan.`
      : `${runtimeName(target.openyurt)} runs it${planNameOf(resource) ? ' and ignores its plan' : ''}. Only the embedded controller has stages.`;
  throw new Refusal(`A change of ${title} reaches every pool at once. ${cause}`);
}

export function isPaused({ object }: RolloutState): boolean {
  return ownValue(object.metadata.annotations, rolloutKeys.paused) === 'true';
}

function pause(state: RolloutState): Steering {
  stagedRollout(state);
  const effect = 'No further pool starts until it is resumed. Those that are updating go on.';
  return isPaused(state)
    ? { outcome: 'already paused', effect, annotations: {} }
    : { outcome: 'paused', effect, annotations: { [rolloutKeys.paused]: 'true' } };
}

function resume(state: RolloutState): Steering {
  const rollout = stagedRollout(state);
  const { record, phase } = rollout;
  const unpause: Steering['annotations'] = isPaused(state) ? { [rolloutKeys.paused]: null } : {};
  if (record.halt) {
    const effect = 'The halted rollout begins again at its first stage.';
    const annotations = { ...unpause, [rolloutKeys.retried]: record.id };
    return { outcome: 'resumed', effect, annotations };
  }
  if (isPaused(state)) return { outcome: 'resumed', effect: '', annotations: unpause };
  const { message } = summarizeRollout(rollout);
  if (phase === 'no-plan' || phase === 'failed') throw new Refusal(message);
  return { outcome: 'not paused', effect: message, annotations: {} };
}

function approve(state: RolloutState): Steering {
  const rollout = stagedRollout(state);
  const { approval, current } = rollout;
  if (approval === undefined || current === undefined) {
    throw new Refusal(
      `No stage of ${state.title} waits for approval. ${summarizeRollout(rollout).message}`,
    );
  }
  const when = isPaused(state) ? ' once the rollout is resumed' : '';
  const verb = current.state === 'awaiting-approval' ? 'starts' : 'passes without proof';
  return {
    outcome: 'approved',
    effect: `The stage ${quote(current.name)} ${verb}${when}.`,
    annotations: { [rolloutKeys.approved]: approval },
  };
}

function abort(state: RolloutState): Steering {
  const { record, phase, problem = '' } = stagedRollout(state);
  if (phase === 'no-plan') throw new Refusal(problem);
  if (record.isComplete) {
    throw new Refusal(
      `${state.title} has no rollout under way. To take back one that has completed, use "kubectl yurt rollout undo".`,
    );
  }
  const effect = `The updated pools return to the revision ${quote(record.completed.revision)}. The spec still has the change, so correct it, or run "kubectl yurt rollout undo".`;
  return record.halt?.isRolledBack
    ? { outcome: 'already rolled back', effect, annotations: {} }
    : { outcome: 'aborted', effect, annotations: { [rolloutKeys.aborted]: record.id } };
}
