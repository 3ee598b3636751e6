import type { TraitName } from '@yurt-toolkit/schemas';
import type { Field } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import type { Context } from '../shared/rule.js';

export type Section = 'labels' | 'annotations';

export interface Use {
  readonly value: string;
  readonly field: Field;
  /** The object or pod template that carries the key. Nothing has checked it. */
  readonly object: unknown;
  readonly context: Context;
}

/** A label or annotation that OpenYurt reads on one of Kubernetes' own kinds. */
export interface WellKnownKey {
  readonly key: string;
  readonly section: Section;
  /** Where only some releases read the key: their trait, and what to do on the others. */
  readonly only?: { readonly trait: TraitName; readonly otherwise: string };
  readonly check: (use: Use) => void;
}

const switchSpellings = new Map([
  ...['true', 'yes', 'on', '1', 'enabled'].map((word) => [word, 'true'] as const),
  ...['false', 'no', 'off', '0', 'disabled'].map((word) => [word, 'false'] as const),
]);

/** For a key that only the exact text "true" turns on. Returns whether it is on. */
export function checkSwitch({ value, field }: Use): boolean {
  if (value === 'true' || value === 'false') return value === 'true';
  const meant = switchSpellings.get(value.trim().toLowerCase());
  field.report(
    'invalid-key-value',
    `${quote(value)} is not understood here: only the exact text "true" turns this on. Write "true" or "false".`,
    meant === undefined ? {} : { repair: field.changeTo(meant) },
  );
  return false;
}

export function reportNoEffect({ field }: Use, causeAndNextStep: string): void {
  const message = `This annotation has no effect ${causeAndNextStep}`;
  field.report('key-without-effect', message, { anchor: 'key' });
}
