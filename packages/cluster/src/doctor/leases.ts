import type { LiveObject } from '@yurt-toolkit/core/live';
import { joinWords, runtimeFor, textAt, titleOf } from '@yurt-toolkit/core/model';
import { embeddedKinds } from '@yurt-toolkit/schemas';
import { keyOf } from '../api/objects.js';
import {
  claimsOf,
  hasLapsed,
  holderOf,
  isHeld,
  isUpstreamLease,
  mayRun,
} from '../target/leases.js';
import { runsKind, type UpstreamManager } from '../target/manager.js';
import { controllerFor, embeddedControllers } from '../target/selection.js';
import type { Examination } from './examination.js';
import type { Problem } from './problem.js';
import { kubectl, reviveCommand, runControllerCommand } from './repairs.js';

export function checkLeases({ upstream, leases, ownLeases, settings }: Examination): Problem[] {
  const theirRevival = upstream.heldLease ? undefined : reviveCommand(upstream);
  const held = ownLeases.filter(isHeld);
  const unrun = embeddedKinds
    .filter((kind) => runtimeFor(settings, kind) === 'embedded')
    .flatMap((kind) => controllerFor(kind) ?? [])
    .filter((controller) => !held.some((lease) => mayRun(lease, controller)));
  const ownRevival = (lease: LiveObject): string | undefined =>
    unrun.some((controller) => mayRun(lease, controller)) ? runControllerCommand : undefined;
  const theirs = leases.filter(isUpstreamLease);
  return [
    ...theirs.filter(hasLapsed).map((lease) => staleLease(lease, theirRevival)),
    ...ownLeases.filter(hasLapsed).map((lease) => staleLease(lease, ownRevival(lease))),
  ];
}

function staleLease(lease: LiveObject, revival: string | undefined): Problem {
  const renewed = textAt(lease, ['spec', 'renewTime'])?.replace(/\.\d+/, '');
  const since = renewed === undefined ? '' : ` since ${renewed}`;
  const meaning = revival
    ? 'No other copy has taken over, so what it ran is not reconciled.'
    : 'It is left from an earlier installation.';
  return {
    id: 'stale-lease',
    subject: titleOf(lease),
    message: `Its holder ${holderOf(lease)} has not renewed it${since}. ${meaning}`,
    repair: revival ?? kubectl('delete', lease),
  };
}

/** Finds the kinds that two controllers write, each undoing the other's work. */
export function checkWriters({ upstream, ownLeases }: Examination): Problem[] {
  const held = ownLeases.filter(isHeld);
  return [
    ...upstream.managers.flatMap((manager) => besideUpstream(manager, held)),
    ...amongCopies(held),
  ];
}

function besideUpstream(manager: UpstreamManager, held: readonly LiveObject[]): Problem[] {
  const theirs = embeddedKinds
    .filter((kind) => runsKind(manager, kind))
    .flatMap((kind) => controllerFor(kind) ?? []);
  return held.flatMap((lease): Problem[] => {
    const shared = theirs.filter((controller) => claimsOf(lease)?.includes(controller));
    if (shared.length === 0) return [];
    const flag = shared.map((controller) => `-${controller}`).join();
    const message = `It runs ${joinWords(shared, 'and')}, and so does the embedded controller that holds the Lease ${keyOf(lease)}. Put "${flag}" first in the --controllers flag of one of them.`;
    const { deployment } = manager;
    const subject = titleOf(deployment);
    return [{ id: 'two-writers', subject, message, repair: kubectl('edit', deployment) }];
  });
}

function amongCopies(held: readonly LiveObject[]): Problem[] {
  const areRivals = (one: LiveObject, other: LiveObject): boolean =>
    holderOf(one) !== holderOf(other) &&
    embeddedControllers.some((controller) => mayRun(one, controller) && mayRun(other, controller));
  const rivals = held.filter((lease) => held.some((other) => areRivals(lease, other)));
  if (rivals.length === 0) return [];
  const holders = joinWords(rivals.map(holderOf), 'and');
  return [
    {
      id: 'two-writers',
      subject: `Leases ${joinWords(rivals.map(keyOf), 'and')}`,
      message: `Several copies of the embedded controller lead at once: ${holders}. Those of version 0.1.0 see only their own namespace. Upgrade them, or stop all but one.`,
      repair: 'kubectl get leases -A --field-selector metadata.name=yurt-toolkit',
    },
  ];
}
