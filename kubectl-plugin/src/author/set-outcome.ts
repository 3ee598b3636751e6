import type { ChangedSet } from '@yurt-toolkit/core/author';
import { titleOf, UserError } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import { sanitize } from '../terminal/index.js';

/** kubectl's line, and under it what that means for the pools. */
export function describeOutcome(set: Resource, changed: ChangedSet, suffix: string): string {
  const name = `${set.kind.toLowerCase()}.apps.openyurt.io/${set.metadata.name ?? ''}`;
  const lines =
    changed.changes.length === 0
      ? [`${name} unchanged${suffix}`]
      : [`${name} updated${suffix}`, ...changed.effects.map((effect) => `  ${effect}`)];
  return lines.map((line) => `${sanitize(line)}\n`).join('');
}

/** The core says "it", and this says which. Gives the error itself. */
export function naming(set: Resource, error: unknown): unknown {
  if (error instanceof UserError) error.message = `${titleOf(set)}: ${error.message}`;
  return error;
}
