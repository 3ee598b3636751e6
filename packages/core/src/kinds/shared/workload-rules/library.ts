import {
  validateWorkload,
  type ValidationOptions,
  type Workload,
} from '../../../kubernetes/index.js';
import { dropUnknownFields } from '../../../schema/index.js';
import { olderLibraryOf } from '../render/older-library.js';
import type { Subject } from '../render/steps.js';
import type { Validate } from './blame.js';

/** Without the fields that the target's manager does not know, which never reach the server. */
export function asDecoded(workload: Workload, { shape, target }: Subject): Workload {
  const library = olderLibraryOf(target);
  return library ? (dropUnknownFields(workload, shape, library) as Workload) : workload;
}

/** Judges what reaches a server, or the target's webhook, of a workload. */
export function validatorFor(
  subject: Subject,
  options: ValidationOptions,
  judge: typeof validateWorkload = validateWorkload,
): Validate {
  return (workload, report) => judge(asDecoded(workload, subject), options, report);
}
