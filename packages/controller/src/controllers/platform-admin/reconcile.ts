import { ApiError, hasProblem, ignoring, isMigrating } from '@yurt-toolkit/cluster';
import {
  type ComponentSet,
  type EdgexObject,
  type EdgexPlan,
  frameworkName,
  type Installation,
  planEdgex,
} from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { ControllerContext, Reconcile } from '../../runtime/controller.js';
import { byNamespace } from '../../runtime/store.js';
import { fingerprintOf, Obstructed, warn } from '../shared/index.js';
import { Children } from './children.js';
import { Member } from './members.js';
import { holdsOf } from './removal.js';
import { report } from './status.js';
import { View } from './view.js';

const retryMilliseconds = 10_000;

/** Its keys are namespaces, since the PlatformAdmins in one share a framework and Services. */
export function platformAdminReconciler(context: ControllerContext): Reconcile {
  const view = new View(context);
  return ({ name = '' }) => view.reports.get(name)?.again?.() ?? reconcileNamespace(name, view);
}

/** Brings everything that the PlatformAdmins of one namespace own in line with them. */
async function reconcileNamespace(namespace: string, view: View): Promise<void> {
  // Each step of an upgrade that ends a set's migration brings another pass.
  if (view.childrenIn(namespace).some(isMigrating)) return;
  const members = view.admins.cache
    .lookUp(byNamespace, namespace)
    .map((live) => new Member(live, view));
  const staying = members.filter(({ isLeaving }) => !isLeaving);
  // It is entered now, so that any change during this pass removes it.
  const reports: { again?: () => Promise<void> } = {};
  if (staying.length > 0) view.reports.set(namespace, reports);
  for (const member of staying) {
    // Before anything is made, so that one which never gets ready is cleaned up too.
    if (member.hold === undefined) await member.setFinalizer(true);
    else if (member.hold.warning) {
      warn(view.context, member.live, 'Unreadable', member.hold.warning);
    }
  }

  const framework = view.frameworks.get({ namespace, name: frameworkName });
  const plan = planFor(staying, framework, view);
  const installations = new Map<Member, Installation>();
  for (const member of staying.filter(({ hold }) => hold === undefined)) {
    const installation = plan?.installations.get(member.live.metadata.name);
    if (installation) installations.set(member, installation);
  }
  const idle = staying.filter((member) => installations.get(member)?.problem ?? member.hold);
  const children = new Children(view, members, idle);
  if (framework && (await children.letFrameworkGo(framework))) {
    view.context.enqueue({ name: namespace }, 0);
    return;
  }

  const wanted = wantedObjects(installations, plan?.framework);
  const failures = new Map<EdgexObject, string>();
  for (const [object, owners] of wanted) {
    try {
      await children.keep(object, owners);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      failures.set(object, error.message);
    }
  }
  const holds = holdsOf(installations, view);
  const names = new Set([...wanted.keys()].map(nameOf));
  for (const child of [...view.childrenIn(namespace), ...(framework ? [framework] : [])]) {
    if (!names.has(nameOf(child))) await children.release(child, [...holds.keys()]);
  }

  for (const member of members.filter(({ isLeaving }) => isLeaving)) {
    if (!isMigrating(member.live)) await member.setFinalizer(false).catch(ignoring('not-found'));
  }
  const reportAll = async (): Promise<void> => {
    for (const [member, installation] of installations) {
      const cached = view.admins.cache.get(member.live.metadata);
      // A newer spec must not be reported as observed.
      if (cached && fingerprintOf(cached) === fingerprintOf(member.live)) member.live = cached;
      const hold = holds.get(member);
      if (plan) await report(member, { plan, installation, failures, hold }, view);
    }
  };
  if (failures.size > 0) view.context.enqueue({ name: namespace }, retryMilliseconds);
  else if (idle.length === 0) reports.again = reportAll;
  await reportAll();
}

function planFor(
  members: readonly Member[],
  framework: LiveObject | undefined,
  { context, sets, setKind, target }: View,
): EdgexPlan | undefined {
  const admins = members.flatMap(({ admin }) => admin ?? []);
  if (admins.length === 0) return undefined;
  return planEdgex(admins, {
    target,
    framework,
    catalogue: context.edgexCatalogue,
    setVersion: setKind.definition.apiVersion as ComponentSet['apiVersion'],
    hasSet({ metadata: { namespace, uid } }, name) {
      const owners = sets.get({ namespace, name })?.metadata.ownerReferences ?? [];
      return owners.some((owner) => owner.uid === uid);
    },
  });
}

/** Each object with its owners, in the order in which they are needed. */
function wantedObjects(
  installations: ReadonlyMap<Member, Installation>,
  framework: EdgexObject | undefined,
): Map<EdgexObject, Member[]> {
  const wanted = new Map<EdgexObject, Member[]>();
  for (const [member, { problem, configMaps, components }] of installations) {
    if (problem) continue;
    const parts = components.flatMap(({ service, set }) => [service, set]);
    for (const object of [framework, ...configMaps, ...parts]) {
      if (object) wanted.set(object, [...(wanted.get(object) ?? []), member]);
    }
  }
  return wanted;
}

function nameOf({ kind, metadata }: EdgexObject | LiveObject): string {
  return `${kind}/${metadata.name ?? ''}`;
}

/** Something that belongs in the status, and must not keep the other objects from being written. */
function isRefusal(error: unknown): error is Error {
  if (error instanceof Obstructed) return true;
  return error instanceof ApiError && !hasProblem(error, 'conflict', 'already-exists', 'not-found');
}
