import type { Path } from '@yurt-toolkit/core/model';
import type { Shape, Target } from '@yurt-toolkit/schemas';
import type { WrittenObject } from '../../manifest/written-object.js';
import type { FileContext } from '../context.js';

/** The place in a resource for which something is suggested. */
export interface Place {
  readonly context: FileContext;
  readonly object: WrittenObject;
  readonly target: Target;
  readonly path: Path;
}

export interface Described {
  readonly detail?: string | undefined;
  readonly documentation?: string | undefined;
}

export interface ValueSuggestion<T = string | number | boolean> extends Described {
  readonly value: T;
}

export interface KeySuggestion extends Described {
  readonly key: string;
  readonly shape: Shape;
  readonly required?: boolean;
}
