import type { Volume } from '@yurt-toolkit/schemas';
import type { Field } from '../field.js';

export type SourceName = Exclude<keyof Volume, 'name'>;

/** A check for every source, so that a new one in the schemas does not compile without its own. */
export type SourceChecks = {
  readonly [K in SourceName]: (
    source: NonNullable<Volume[K]>,
    field: Field,
    volumeName: string,
  ) => void;
};
