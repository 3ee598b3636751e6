import type { StepResult } from '../apply/write.js';
import { isGeneral } from '../errors/errors.js';
import { isMalformed, refusesDryRuns } from '../errors/refuser.js';
import type { PendingChanges } from './pending.js';

/** Of the results of a dry run, the failures that the real run would meet too. */
export async function lastingFailures(
  results: readonly StepResult[],
  pending: PendingChanges,
): Promise<StepResult[]> {
  const lasting: StepResult[] = [];
  for (const result of results) {
    const { step, error } = result;
    if (error === undefined || refusesDryRuns(error)) continue;
    const objection = { ...step, message: error.message, isMalformed: isMalformed(error) };
    if (isGeneral(error) || !(await pending.cureFor(objection))) lasting.push(result);
  }
  return lasting;
}
