import { quote, type Report } from '../../../model/index.js';
import type { Step } from '../render/steps.js';

/** Reports what is wrong with a patch whichever pool it is applied to. */
export function checkSteps(steps: readonly Step[], report: Report): void {
  for (const step of steps) {
    if ('findings' in step) step.findings.forEach(report);
    const operation = step.action === 'patch' ? step.operation : undefined;
    if (operation && operation.action !== 'remove' && operation.value === undefined) {
      const message = `This ${quote(operation.action)} has no value, so it sets the field to null. Add "value", or use the operation "remove".`;
      report({ rule: 'patch-without-value', path: step.path, message });
    }
  }
}

export function isFaulty(step: Step): boolean {
  return 'findings' in step && step.findings.some(({ rule }) => rule !== 'newer-kubernetes');
}
