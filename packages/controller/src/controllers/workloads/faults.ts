import { catalogue } from '@yurt-toolkit/core/catalogue';
import {
  blameVariable,
  type Finding,
  formatPath,
  quote,
  type Report,
} from '@yurt-toolkit/core/model';
import type { RenderedObject, RenderProblem } from '@yurt-toolkit/core/render';
import { describeFinding } from '../shared/index.js';
import type { Action } from './dialects.js';

/** Something that only an edit can cure, so that trying again is of no use. */
export class Blocked extends Error {
  override name = 'Blocked';
}

/** Something in the way that may go without any edit of the resource. */
export class Obstructed extends Error {
  override name = 'Obstructed';
}

export interface Failure {
  readonly action: Action;
  /** Absent if it concerns the whole resource. */
  readonly pool?: string | undefined;
  readonly message: string;
}

/** Whether Kubernetes would refuse it. Which feature gates are on, only the server knows. */
export function isRefusable({ rule, severity = catalogue[rule].severity }: Finding): boolean {
  return severity === 'error' && rule !== 'feature-gate-off';
}

export function describeProblem(problem: RenderProblem): string {
  const name = problem.overrider?.resource.metadata.name;
  return `${name ? `YurtAppOverrider ${quote(name)}, ` : ''}${describeFinding(problem)}`;
}

/** Runs a check of a pool's workload, and throws its first error at the field that caused it. */
export function requireSound(rendered: RenderedObject, check: (report: Report) => void): void {
  check((finding) => {
    if (!isRefusable(finding)) return;
    const { source, path } = rendered.originOf(finding.path);
    const field = {
      resource: formatPath(path),
      overrider: `YurtAppOverrider, ${formatPath(path)}`,
      controller: `${formatPath(finding.path)} of its ${rendered.object.kind ?? 'workload'}`,
    }[source];
    throw new Blocked(`${field}: ${blameVariable(finding, rendered.object).message}`);
  });
}
