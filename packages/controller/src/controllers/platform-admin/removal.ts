import type { ComponentSet, Installation } from '@yurt-toolkit/core/kinds';
import {
  componentOf,
  confirmationKey,
  confirmationOf,
  type Hold,
  holdOfComponents,
  isRemovalHeld,
  type LiveObject,
  spentConfirmationKey,
} from '@yurt-toolkit/core/live';
import { ownValue } from '@yurt-toolkit/core/model';
import type { Member } from './members.js';
import type { View } from './view.js';

/** The PlatformAdmins that must keep components which they no longer want. */
export function holdsOf(
  installations: ReadonlyMap<Member, Installation>,
  view: View,
): Map<Member, Hold> {
  const holds = new Map<Member, Hold>();
  for (const [member, { admin, components, problem }] of installations) {
    if (problem) continue;
    // A set may also go because its component moves to one of another name.
    const wanted = new Set(
      components.flatMap(({ name, set }) => (set ? [name, set.metadata.name] : [])),
    );
    const leaving = view
      .childrenIn(admin.metadata.namespace ?? '')
      .filter((child) => child.kind === 'YurtAppSet' && member.owns(child))
      .filter(({ metadata }) => !metadata.deletionTimestamp && !wanted.has(metadata.name))
      .map(componentOf)
      .filter(({ name }) => !wanted.has(name));
    const hold = holdOfComponents(admin, leaving);
    if (hold) holds.set(member, hold);
  }
  return holds;
}

/**
 * A set takes its PlatformAdmins' confirmation, and keeps one of its own while it needs one. A set
 * that is made under a confirmation of its component is not covered by it.
 */
export function confirmationsFor(
  wanted: ComponentSet,
  owners: readonly Member[],
  live: LiveObject | undefined,
): Record<string, string | undefined> {
  const valueOn = ({ metadata }: LiveObject): string | undefined =>
    ownValue(metadata.annotations, confirmationKey);
  const inherited = [...new Set(owners.flatMap((owner) => valueOn(owner.live) ?? []))].join('\n');
  const own = live && isRemovalHeld(live) ? valueOn(live) : undefined;
  const annotations = { [confirmationKey]: inherited === '' ? own : inherited };
  const confirmation = confirmationOf({ [confirmationKey]: inherited });
  const isSpent = live === undefined && confirmation?.names.has(componentOf(wanted).name) === true;
  return isSpent ? { ...annotations, [spentConfirmationKey]: confirmation.digest } : annotations;
}
