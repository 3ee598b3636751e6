import type { RenderedObject, RenderProblem } from '@yurt-toolkit/core/kinds';
import {
  blameVariable,
  count,
  type Finding,
  formatPath,
  groupBy,
  quote,
  quoteSome,
  type Report,
  sanitize,
} from '@yurt-toolkit/core/model';
import { Blocked, describeFinding, isRefusable } from '../shared/index.js';
import type { Action } from './dialects.js';

export interface Failure {
  readonly action: Action;
  /** Absent if it concerns the whole resource. */
  readonly pool?: string | undefined;
  readonly message: string;
}

const mostCausesShown = 3;

export function describeProblem(problem: RenderProblem): string {
  const name = problem.overrider?.resource.metadata.name;
  return `${name ? `YurtAppOverrider ${quote(name)}, ` : ''}${describeFinding(problem)}`;
}

/** Runs a check of a pool's workload, and throws its first error at the field that caused it. */
export function requireSound(rendered: RenderedObject, check: (report: Report) => void): void {
  check((finding) => {
    if (isRefusable(finding)) throw blockedAt(finding, rendered);
  });
}

export function blockedAt(finding: Finding, rendered: RenderedObject): Blocked {
  const { source, path } = rendered.originOf(finding.path);
  const field = {
    resource: formatPath(path),
    overrider: `YurtAppOverrider, ${formatPath(path)}`,
    controller: `${formatPath(finding.path)} of its ${rendered.object.kind ?? 'workload'}`,
  }[source];
  return new Blocked(sanitize(`${field}: ${blameVariable(finding, rendered.object).message}`));
}

/** Each cause once, with the pools that it concerns. */
export function describeFailures(failures: readonly Failure[]): string {
  const sorted = failures.toSorted((left, right) => byText(left.pool, right.pool));
  const causes = [...groupBy(sorted, ({ message }) => [message])].map(([message, alike]) => {
    const pools = alike.flatMap(({ pool }) => pool ?? []);
    const subject = `${pools.length === 1 ? 'Pool' : 'Pools'} ${quoteSome(pools)}: `;
    return pools.length === 0 ? message : subject + message;
  });
  const hidden = causes.splice(mostCausesShown);
  if (hidden.length > 0) causes.push(`And ${count(hidden.length, 'more cause')}.`);
  return causes.join(' ');
}

function byText(left = '', right = ''): number {
  return Number(left > right) - Number(left < right);
}
