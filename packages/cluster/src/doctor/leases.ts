import { describeObject, type LiveObject } from '../api/objects.js';
import { textAt } from '../api/read.js';
import { findUpstreamLeases, isHeld } from '../target/leases.js';
import type { Examination } from './examination.js';
import type { Problem } from './problem.js';
import { kubectl, reviveCommand, runControllerCommand } from './repairs.js';

export async function checkLeases(examination: Examination): Promise<Problem[]> {
  const { reader, upstream, ownLeases, settings } = examination;
  const theirs = await findUpstreamLeases(reader.client);
  const theirRevival = upstream.heldLease ? undefined : reviveCommand(upstream);
  const isOwnWanted = settings.openyurt === 'embedded' && !ownLeases.some(isHeld);
  const ownRevival = isOwnWanted ? runControllerCommand : undefined;
  return [
    ...theirs.filter(hasLapsed).map((lease) => staleLease(lease, theirRevival)),
    ...ownLeases.filter(hasLapsed).map((lease) => staleLease(lease, ownRevival)),
  ];
}

/** A Lease that its holder gave up in good order has not. */
export function hasLapsed(lease: LiveObject): boolean {
  return Boolean(textAt(lease, ['spec', 'holderIdentity'])) && !isHeld(lease);
}

function staleLease(lease: LiveObject, revival: string | undefined): Problem {
  const holder = textAt(lease, ['spec', 'holderIdentity']) ?? '';
  const renewed = textAt(lease, ['spec', 'renewTime'])?.replace(/\.\d+/, '');
  const since = renewed === undefined ? '' : ` since ${renewed}`;
  const meaning = revival
    ? 'No controller is leading, so nothing is reconciled.'
    : 'It is left from an earlier installation.';
  return {
    id: 'stale-lease',
    subject: describeObject(lease),
    message: `Its holder ${holder} has not renewed it${since}. ${meaning}`,
    repair: revival ?? kubectl('delete', lease),
  };
}
