import type { RenderedObject, RenderProblem } from '@yurt-toolkit/core/kinds';
import {
  blameVariable,
  type Finding,
  formatPath,
  quote,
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
