import type { ComponentSet, EdgexObject, EdgexPlan, Installation } from '@yurt-toolkit/core/kinds';
import {
  conditionsOf,
  describeHold,
  describeRelease,
  type Hold,
  type LiveObject,
  removalHeld,
} from '@yurt-toolkit/core/live';
import { numberAt, quote, quoteSome, valueAt } from '@yurt-toolkit/core/model';
import {
  describeFinding,
  describePools,
  kstatusConditions,
  type Obstacle,
  type WantedCondition,
  warn,
  withConditions,
  writeStatus,
} from '../shared/index.js';
import type { Member } from './members.js';
import { poolsOf } from './sets.js';
import type { View } from './view.js';

/** Where a pass left one PlatformAdmin. */
export interface Outcome {
  readonly plan: EdgexPlan;
  readonly installation: Installation;
  /** Why an object could not be written. */
  readonly failures: ReadonlyMap<EdgexObject, string>;
  /** On the components that it no longer wants. Their sets hold the removal of pools themselves. */
  readonly hold: Hold | undefined;
}

interface AdminState {
  readonly configMapFaults: readonly string[];
  readonly componentFaults: readonly string[];
  /** What is only a matter of time, if anything is. */
  readonly wait?: string | undefined;
  /** Absent if the components are not known, so that the last count stays. */
  readonly counts?: { readonly readyComponentNum: number; readonly unreadyComponentNum: number };
}

const mostFaultsShown = 3;
const noPool = 'No pool is named, so EdgeX runs nowhere. Name one.';
const confirmOnAdmin = 'Put it on the PlatformAdmin, which passes it to all its sets.';

export async function report(member: Member, outcome: Outcome, view: View): Promise<void> {
  const { configMapFaults, componentFaults, wait, counts } = stateOf(outcome, view);
  const conditions = [
    conditionFor('Configmap', configMapFaults),
    conditionFor('Component', componentFaults, wait),
  ];
  const health = kstatusConditions({
    obstacles: obstaclesOf(outcome, conditions, view),
    waitingFor: wait,
    done: `Ready in ${describePools(outcome.installation.pools)}.`,
  });
  const before = member.live;
  member.live = await writeStatus(view.context.client, view.admins, before, {
    observedGeneration: before.metadata.generation,
    initialized: true,
    ready: conditions.every(({ status }) => status === 'True'),
    ...counts,
    conditions: withConditions(before, [...conditions, ...health], [removalHeld]),
  });
  await member.markObserved();

  // Only news is an event, so that a restart of the controller writes nothing.
  const told = new Set(conditionsOf(before).map(({ message }) => message));
  for (const { type, reason = '', message = '' } of [...conditions, ...health]) {
    const isFailure = type.endsWith('Available') && reason.endsWith('Failed');
    if (!isFailure && type !== removalHeld) continue;
    if (!told.has(message)) warn(view.context, member.live, reason, message);
    told.add(message);
  }
}

/** The one that a user should see first comes first. */
function obstaclesOf(
  { installation, hold }: Outcome,
  conditions: readonly WantedCondition[],
  view: View,
): Obstacle[] {
  const obstacles: Obstacle[] = [];
  if (hold) {
    const message = `${describeHold(hold)} ${describeRelease(hold)}`;
    obstacles.push({ reason: removalHeld, message });
  }

  // The sets are mostly stalled by one cause, so the first speaks for all.
  const stalled = stalledSets(installation, view);
  const held = stalled.find(({ reason }) => reason === removalHeld);
  if (held) obstacles.push({ ...held, message: `${held.message} ${confirmOnAdmin}` });

  const failed = conditions.find(({ reason }) => reason?.endsWith('Failed'));
  if (failed) obstacles.push({ reason: failed.reason ?? '', message: failed.message ?? '' });
  else if (!held) obstacles.push(...stalled.slice(0, 1));

  if (installation.pools.length === 0 && !installation.problem) {
    obstacles.push({ reason: 'NoPool', message: noPool });
  }
  return obstacles;
}

function stalledSets({ components }: Installation, view: View): Obstacle[] {
  return components.flatMap(({ set }) => {
    const live = set && view.sets.get(set.metadata);
    return (live && reportOf(live, 'Stalled')) ?? [];
  });
}

/** What a set's own controller says in a condition that is true. */
function reportOf(set: LiveObject, type: string): Obstacle | undefined {
  const found = conditionsOf(set).find((each) => each.type === type && each.status === 'True');
  if (found === undefined || !isCurrent(set)) return undefined;
  const message = `The YurtAppSet ${quote(set.metadata.name)} reports: ${found.message}`;
  return { reason: found.reason, message };
}

function conditionFor(subject: string, faults: readonly string[], wait?: string): WantedCondition {
  const type = `${subject}Available`;
  if (faults.length > 0) {
    const message = [...new Set(faults)].slice(0, mostFaultsShown).join(' ');
    return { type, status: 'False', reason: `${subject}ProvisioningFailed`, message };
  }
  if (wait === undefined) return { type, status: 'True' };
  return { type, status: 'False', reason: `${subject}Provisioning`, message: wait };
}

function stateOf({ plan, installation, failures }: Outcome, view: View): AdminState {
  const { problem, pools, configMaps, components, lacks } = installation;
  if (problem) {
    const faults = [describeFinding(problem)];
    return { configMapFaults: faults, componentFaults: faults };
  }
  const failuresOf = (objects: readonly (EdgexObject | undefined)[]): string[] =>
    objects.flatMap((object) => (object && failures.get(object)) ?? []);
  const judged = components.map(({ name, service, set }) => {
    const live = set && view.sets.get(set.metadata);
    const faults = [...failuresOf([service, set]), ...(set && live ? faultsOf(live, set) : [])];
    const runs = set === undefined || (live !== undefined && isReady(live, set));
    return { name, live, faults, isReady: runs && faults.length === 0 };
  });
  const awaited = judged.filter(({ isReady }) => !isReady);
  const [first] = awaited;
  const where = first?.live && reportOf(first.live, 'Reconciling')?.message;
  const names = quoteSome(awaited.map(({ name }) => name));
  const progress =
    first && `Waiting for ${names}. ${where ?? `It runs in ${describePools(pools)}.`}`;
  return {
    configMapFaults: failuresOf([plan.framework, ...configMaps]),
    componentFaults: [...lacks, ...judged.flatMap(({ faults }) => faults)],
    wait: pools.length === 0 ? noPool : progress,
    counts: {
      readyComponentNum: judged.length - awaited.length,
      unreadyComponentNum: awaited.length + lacks.length,
    },
  };
}

function counted(live: LiveObject, field: string): number {
  return numberAt(live, ['status', field]) ?? 0;
}

function isCurrent(live: LiveObject): boolean {
  const observed = numberAt(live, ['status', 'observedGeneration']);
  return observed === undefined || observed === live.metadata.generation;
}

/** Once for all its pools. */
function isReady(live: LiveObject, wanted: ComponentSet): boolean {
  const pools = poolsOf(wanted);
  if (pools.length === 0 || !isCurrent(live)) return false;
  if (wanted.apiVersion === 'apps.openyurt.io/v1beta1') {
    const total = counted(live, 'totalWorkloads');
    return total >= pools.length && counted(live, 'readyWorkloads') === total;
  }
  return (
    pools.every((pool) => valueAt(live, ['status', 'poolReplicas', pool]) !== undefined) &&
    counted(live, 'readyReplicas') >= counted(live, 'replicas')
  );
}

/** What the set's own controller could not do. */
function faultsOf(live: LiveObject, wanted: ComponentSet): string[] {
  if (!isCurrent(live)) return [];
  const subject = `The YurtAppSet ${quote(live.metadata.name)}`;
  const conditions = conditionsOf(live);
  const failure = conditions.find(
    ({ status, reason }) => status === 'False' && /Error$/.test(reason),
  );
  if (failure) return [`${subject} reports: ${failure.message}`];
  const pools = poolsOf(wanted);
  const wasCounted = conditions.some(({ type }) => type === 'PoolFound');
  const absent = pools.length - counted(live, 'totalWorkloads');
  if (!wasCounted || absent <= 0) return [];
  const where = absent < pools.length ? `${absent} of ${quoteSome(pools)}` : quoteSome(pools);
  return [`No workload runs in ${where}. Check that each NodePool exists.`];
}
