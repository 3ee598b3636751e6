// What the cluster view shows, from the models of `status` and `rollout`.
import {
  type ClusterClient,
  ClusterError,
  detectKubernetes,
  detectRuntimes,
  hasProblem,
  settingsUnder,
} from '@yurt-toolkit/cluster';
import {
  reportOn,
  type RolloutReport,
  rolloutSource,
  type RolloutState,
  type SteeringAction,
  steerings,
} from '@yurt-toolkit/cluster/rollout';
import {
  assess,
  Evidence,
  followSnapshots,
  ownReason,
  type ResourceHealth,
  select,
  type Selection,
  type Snapshot,
} from '@yurt-toolkit/cluster/status';
import { planNameOf } from '@yurt-toolkit/core/kinds';
import { type LiveObject, type Rollout, summarizeRollout } from '@yurt-toolkit/core/live';
import { Refusal, type Settings } from '@yurt-toolkit/core/model';
import { isWorkloadKind } from '@yurt-toolkit/schemas';

export interface ResourceOverview {
  readonly health: ResourceHealth;
  /** Absent unless it is rolled out in stages. */
  readonly report?: RolloutReport | undefined;
  /** What its stages and pools do not show by themselves. */
  readonly remark?: string | undefined;
  /** Those that would change something now. */
  readonly actions: readonly SteeringAction[];
}

export interface Overview {
  readonly resources: readonly ResourceOverview[];
  /** Set if RBAC hides the other namespaces. */
  readonly onlyNamespace: string | undefined;
  readonly evidence: Evidence;
}

export type Subject = Pick<ResourceHealth, 'kind' | 'namespace' | 'name'>;

export function objectOf(evidence: Evidence, subject: Subject): LiveObject | undefined {
  return evidence.resources.find(
    ({ kind, metadata: { name, namespace } }) =>
      kind === subject.kind && name === subject.name && namespace === subject.namespace,
  );
}

/** Yields an overview at first and after changes, and an error while the cluster is lost. */
export async function* followCluster(
  client: ClusterClient,
  signal: AbortSignal,
): AsyncGenerator<Overview | ClusterError> {
  await client.signIn();
  const settings = settingsUnder(await detectRuntimes(client), await detectKubernetes(client));
  for (const onlyNamespace of [undefined, client.namespace]) {
    const selection = { ...(await select(client, [], onlyNamespace)), withRollouts: true };
    const left = new AbortController();
    try {
      const stop = AbortSignal.any([signal, left.signal]);
      for await (const news of followSnapshots(client, selection, stop)) {
        if (onlyNamespace === undefined && hasProblem(news, 'forbidden')) break;
        if (news instanceof ClusterError) yield news;
        else yield { ...(await overviewOf(client, news, selection, settings)), onlyNamespace };
      }
    } finally {
      left.abort();
    }
  }
}

async function overviewOf(
  client: ClusterClient,
  snapshot: Snapshot,
  selection: Selection,
  settings: Settings,
): Promise<Omit<Overview, 'onlyNamespace'>> {
  const evidence = new Evidence(snapshot, settings);
  const withRollout = async (health: ResourceHealth): Promise<ResourceOverview> => {
    const { kind, name, namespace = '' } = health;
    const object = isWorkloadKind(kind) ? objectOf(evidence, health) : undefined;
    const unstaged = { health, remark: ownReason(health), actions: [] };
    if (object === undefined || planNameOf(object) === undefined) return unstaged;
    const { stateOf } = await rolloutSource(client, { kind, namespace, name }, settings);
    try {
      const state = stateOf({ ...snapshot, resources: [object] });
      if (state.rollout === undefined) return unstaged;
      const report = reportOn(state);
      const remark = remarkOn(report, state.rollout);
      return { health, report, remark, actions: actionsOn(state) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...unstaged, remark: error.message };
    }
  };
  return { resources: await Promise.all(assess(evidence, selection).map(withRollout)), evidence };
}

function remarkOn(
  { outcome, phase, message }: RolloutReport,
  rollout: Rollout,
): string | undefined {
  const isOrdinary = phase === 'progressing' || phase === 'paused';
  const isShownByStages = isOrdinary && message === summarizeRollout(rollout).message;
  return outcome === 'done' || isShownByStages ? undefined : message;
}

function actionsOn(state: RolloutState): SteeringAction[] {
  return (Object.keys(steerings) as SteeringAction[]).filter((action) => {
    try {
      return Object.keys(steerings[action](state).annotations).length > 0;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  });
}
