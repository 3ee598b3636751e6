import { setTimeout as sleep } from 'node:timers/promises';
import { setOnline } from '../controller/rollouts.js';
import { isOnline, isStopped, rolloutReason, setImage } from './edits.js';
import { unrest, workloadDifferences } from './end-state.js';
import { selects } from './expected.js';
import { conditionOf, hasPlan, isBad, type Json, longDeadline, templateIn } from './fleet.js';
import type { Lab } from './lab.js';
import { placeOf } from './state.js';

/** Leaves the controller time to answer, before it is told the same again. */
const operatorMilliseconds = 400;

export interface Settling {
  /** Whether every rollout must end. Otherwise a plan may hold pod templates back. */
  readonly isFull: boolean;
  readonly patienceSeconds: number;
}

/** Waits until the fleet is as it should be and the controllers are idle. Gives what is wrong. */
export async function settle(lab: Lab, { isFull, patienceSeconds }: Settling): Promise<string[]> {
  const { state, audit, controllers } = lab;
  await lab.catchUp();
  if (isFull) await clearTheWay(lab);
  const deadline = Date.now() + patienceSeconds * 1000;
  let [isIdle, operatorDue] = [false, 0];
  for (;;) {
    await lab.catchUp();
    const violations = [...audit.violations, ...controllers.violations];
    if (violations.length > 0) return violations;
    const differences = state.resources.flatMap((each) => differencesOf(each, lab, isFull));
    if (isIdle && differences.length === 0) break;
    if (Date.now() > deadline) return [...differences, controllers.leaseTroubles];
    if (Date.now() > operatorDue && (await operate(lab, isFull))) {
      operatorDue = Date.now() + operatorMilliseconds;
    }
    isIdle = differences.length === 0 && (await controllers.idle());
    if (!isIdle) await sleep(100);
  }
  for (const resource of state.resources) {
    if (isAtRest(lab, resource)) audit.forget(resource.metadata.name);
  }
  return [];
}

export function isAtRest({ state }: Lab, resource: Json): boolean {
  return workloadDifferences(state, resource).length + unrest(state, resource).length === 0;
}

function differencesOf(resource: Json, { state, audit }: Lab, isFull: boolean): string[] {
  if (hasPlan(resource) && !isFull) {
    return workloadDifferences(state, resource, (workload) => audit.wasAskedFor(workload));
  }
  const canRest = !isBad(templateIn(resource).template);
  return [...workloadDifferences(state, resource), ...(canRest ? unrest(state, resource) : [])];
}

/** Takes away all that would rightly keep a rollout from ending. */
async function clearTheWay(lab: Lab): Promise<void> {
  const { state, cluster } = lab;
  for (const plan of state.all('RolloutPlan')) {
    await lab.edit(plan, ({ spec }) => (spec.deadline = longDeadline));
  }
  for (const node of state.all('Node')) {
    if (!isOnline(node)) await setOnline(cluster, node.metadata.name, true);
  }
  for (const resource of state.resources.filter((each) => isBad(templateIn(each).template))) {
    await lab.edit(resource, (latest) => setImage(templateIn(latest).template, '0'));
  }
}

/** Does what the conditions ask of an operator and no more, so that no write hides a lost event. */
async function operate(lab: Lab, isFull: boolean): Promise<boolean> {
  await deleteAbandoned(lab);
  let hasActed = false;
  for (const resource of lab.state.resources) {
    const [, key, value] =
      /(\S+allow-removal): "(.*)"/.exec(conditionOf(resource, 'RemovalHeld')?.message) ?? [];
    const isWaiting = /AwaitingApproval|StageUnproven/.test(rolloutReason(resource));
    if (key !== undefined && resource.metadata.annotations?.[key] !== value) {
      await lab.edit(resource, ({ metadata }) => {
        metadata.annotations = { ...metadata.annotations, [key]: value };
      });
    } else if (isFull && isStopped(resource)) await lab.steer('resume', resource);
    else if (isFull && isWaiting) await lab.steer('approve', resource);
    else continue;
    hasActed = true;
  }
  return hasActed;
}

/** A workload that lost its owner by hand is adopted again only while its pool is selected. */
async function deleteAbandoned(lab: Lab): Promise<void> {
  const { state } = lab;
  for (const workload of state.all('Deployment', 'StatefulSet')) {
    const place = placeOf(workload);
    const pool = state.find('NodePool', place.pool);
    const isWanted = pool && selects(state.resource(place.resource).spec, pool);
    if (!isWanted && !workload.metadata.ownerReferences) await lab.delete(workload);
  }
}
