import { catalogue } from '@yurt-toolkit/core/engine';
import { UserError } from '@yurt-toolkit/core/model';
import { explainField } from '@yurt-toolkit/core/schema';
import { definitions } from '@yurt-toolkit/schemas';
import type { Candidate } from '../cli/completer.js';

/** What `explain` takes: kinds and rule ids, and after a dot the fields that can come next. */
export function subjectsFor(typed: string): Candidate[] {
  if (typed.includes('.')) return fieldsOf(typed.slice(0, typed.lastIndexOf('.')));
  const kinds = new Set(definitions.map(({ kind }) => kind.toLowerCase()));
  return [
    ...[...kinds].map((value) => ({ value, partial: true })),
    ...Object.entries(catalogue).map(([value, { summary }]) => ({ value, description: summary })),
  ];
}

export function apiVersions(): Candidate[] {
  return [...new Set(definitions.map(({ version }) => version))].map((value) => ({ value }));
}

function fieldsOf(parent: string): Candidate[] {
  try {
    return explainField(parent).fields.map(({ name, type }) => ({
      value: `${parent}.${name}`,
      description: type,
      partial: true,
    }));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
