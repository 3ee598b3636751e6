import { keyOf } from '@yurt-toolkit/cluster';
import { isError } from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { type Finding, formatPath, sanitize } from '@yurt-toolkit/core/model';
import type { ControllerContext } from '../../runtime/controller.js';

const mostFindingsShown = 3;

/** Something that only an edit can cure, so that trying again is of no use. */
export class Blocked extends Error {
  override name = 'Blocked';
}

/** Something in the way that may go without any edit of the resource. */
export class Obstructed extends Error {
  override name = 'Obstructed';
}

/** Whether Kubernetes would refuse it. Which feature gates are on, only the server knows. */
export function isRefusable(finding: Finding): boolean {
  return isError(finding) && finding.rule !== 'feature-gate-off';
}

/** A finding in words that name the field, for a condition or an event. */
export function describeFinding({ path, message }: Pick<Finding, 'path' | 'message'>): string {
  return sanitize(path.length === 0 ? message : `${formatPath(path)}: ${message}`);
}

export function describeFindings(findings: readonly Finding[]): string {
  return findings.slice(0, mostFindingsShown).map(describeFinding).join(' ');
}

/** Says it both in an event and in the log. */
export function warn(
  { events, log }: ControllerContext,
  subject: LiveObject,
  reason: string,
  message: string,
): void {
  events.record(subject, 'Warning', reason, message);
  log.warn({ object: keyOf(subject) }, message);
}
