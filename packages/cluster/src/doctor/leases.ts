import type { LiveObject } from '@yurt-toolkit/core/live';
import { runtimeFor, textAt } from '@yurt-toolkit/core/model';
import { embeddedKinds } from '@yurt-toolkit/schemas';
import { describeObject } from '../api/objects.js';
import { hasLapsed, holderOf, isHeld, isUpstreamLease, mayRun } from '../target/leases.js';
import { controllerFor } from '../target/selection.js';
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
    subject: describeObject(lease),
    message: `Its holder ${holderOf(lease)} has not renewed it${since}. ${meaning}`,
    repair: revival ?? kubectl('delete', lease),
  };
}
