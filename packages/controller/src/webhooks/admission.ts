import { isMigrating, messageOf } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import {
  deepEqual,
  enforceNestingLimit,
  isObject,
  LimitError,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import { findDefinition, type KindDefinition } from '@yurt-toolkit/schemas';
import { logFailure, type Logger } from '../runtime/logger.js';
import { reviewWith } from './review.js';
import { base64 } from './secret.js';
import type { Route, Unreadable } from './server.js';
import type { FailurePolicy } from './settings.js';

export interface Admission {
  readonly operation: 'CREATE' | 'UPDATE' | 'DELETE';
  readonly definition: KindDefinition;
  /** For a deletion, the object that would go. */
  readonly object: LiveObject;
  /** What an update replaces. */
  readonly old?: LiveObject | undefined;
}

export interface Verdict {
  readonly denial?: string | undefined;
  readonly warnings?: readonly string[];
  /** A JSON patch. */
  readonly patch?: readonly object[];
}

/** The API server cuts a warning at 256 characters, and drops those past 4,096 in all. */
const longestWarning = 256;
const mostWarnings = 15;

const malformed: Unreadable = {
  code: 400,
  message: 'This is not an AdmissionReview. Send a request with a uid, an operation and an object.',
};

export function admissionRoute(
  decide: (admission: Admission) => Verdict | Promise<Verdict>,
  failurePolicy: FailurePolicy,
  log: Logger,
): Route {
  async function respondTo(request: unknown): Promise<object> {
    const operation = textAt(request, ['operation']);
    const object = objectAt(request, operation === 'DELETE' ? 'oldObject' : 'object');
    const isKnown = operation === 'CREATE' || operation === 'UPDATE' || operation === 'DELETE';
    if (!isKnown || object === undefined || !textAt(request, ['uid'])) return refusal(malformed);

    const old = operation === 'UPDATE' ? objectAt(request, 'oldObject') : undefined;
    const definition = findDefinition(object.apiVersion, object.kind);
    try {
      // The write that ends a migration also removes its annotation.
      const isMoving = isMigrating(object) || (old !== undefined && isMigrating(old));
      if (!definition?.embedded || isMoving) return { allowed: true };
      for (const each of [object, old]) enforceNestingLimit(each);
      return responseOf(await decide({ operation, definition, object, old }));
    } catch (error) {
      const isPastLimit = error instanceof LimitError;
      if (!isPastLimit) logFailure(log, { webhook: definition?.kind }, error);
      const message = `The request could not be checked: ${messageOf(error)}`;
      if (failurePolicy === 'Fail') return refusal({ code: isPastLimit ? 413 : 500, message });
      return responseOf({ warnings: [message] });
    }
  }

  return {
    // Twice the 3 MiB that the API server takes, for the new object and the old, and some to spare.
    largestMebibytes: 8,
    answer: async (review) =>
      reviewWith('AdmissionReview', review, await respondTo(valueAt(review, ['request']))),
    refuse: (why, review) => reviewWith('AdmissionReview', review, refusal(why)),
  };
}

/** Whether an update changes only metadata or status. An overrider's spec is its top level. */
export function leavesSpecAlone({ object, old }: Admission): boolean {
  const blank = { metadata: null, status: null };
  return old !== undefined && deepEqual({ ...object, ...blank }, { ...old, ...blank });
}

function objectAt(request: unknown, key: string): LiveObject | undefined {
  const value = valueAt(request, [key]);
  const isTyped = ['apiVersion', 'kind'].every((field) => textAt(value, [field]) !== undefined);
  return isTyped && isObject(valueAt(value, ['metadata'])) ? (value as LiveObject) : undefined;
}

function responseOf({ denial, warnings = [], patch = [] }: Verdict): object {
  return {
    ...(denial === undefined ? { allowed: true } : refusal({ code: 403, message: denial })),
    ...(warnings.length > 0 && { warnings: bounded(warnings) }),
    ...(patch.length > 0 && { patchType: 'JSONPatch', patch: base64(JSON.stringify(patch)) }),
  };
}

function refusal(status: Unreadable): object {
  return { allowed: false, status };
}

function bounded(warnings: readonly string[]): string[] {
  const shown = warnings.slice(0, mostWarnings).map((warning) => {
    // The API server drops a warning that has a control character.
    const line = warning.replace(/\p{Cc}/gu, ' ');
    return line.length > longestWarning ? `${line.slice(0, longestWarning - 1)}…` : line;
  });
  const more = warnings.length - shown.length;
  return more > 0 ? [...shown, `And ${more} more. Run "kubectl yurt validate" for all.`] : shown;
}
