// The set that `set` is about: how it is named, and what is said of it.
import type { ChangedSet } from '@yurt-toolkit/core/author';
import { quote, titleOf, UserError } from '@yurt-toolkit/core/model';
import { isWorkloadKind, type Kind, kindNamedBy, type Resource } from '@yurt-toolkit/schemas';
import { sanitize } from '../terminal/index.js';

export interface Subject {
  readonly kind: Kind;
  readonly name: string;
}

export function readSubject(text: string): Subject {
  const [typed = '', name, ...rest] = text.split('/');
  const definition = kindNamedBy(typed);
  if (definition && isWorkloadKind(definition.kind) && name && rest.length === 0) {
    return { kind: definition.kind, name };
  }
  throw new UserError(
    `${quote(text)} names no set. Write "yurtappset/NAME" or "yurtappdaemon/NAME", and put -f before a file.`,
  );
}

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
