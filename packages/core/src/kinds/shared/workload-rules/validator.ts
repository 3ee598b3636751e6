import { hasTrait } from '@yurt-toolkit/schemas';
import { validateWorkload } from '../../../kubernetes/index.js';
import type { Finding, Report } from '../../../model/index.js';
import type { BaseWorkload } from '../render/base-workload.js';
import { Build, type BuildOptions } from '../render/build.js';
import type { Pool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Workload } from '../render/rendering.js';
import type { Step } from '../render/steps.js';

/** How workloads that grow from one base are built and judged. */
export class WorkloadValidator {
  constructor(
    private readonly base: BaseWorkload,
    private readonly options: BuildOptions,
    private readonly validate: (workload: Workload, report: Report) => void,
  ) {}

  build(steps: readonly Step[], poolName: string): Build {
    return new Build(this.base, steps, poolName, this.options);
  }

  findingsIn(build: Build): Finding[] {
    if (build.failure !== undefined) return [];
    const findings: Finding[] = [];
    this.validate(build.workload, (finding) => findings.push(finding));
    return findings;
  }
}

/** Builds a pool's workload as the target's controller would, and judges it as Kubernetes would. */
export function validatorFor(plan: RenderPlan, pool: Pool): WorkloadValidator {
  const { shape, target } = plan;
  // Names have rules of their own, so any that are valid will do.
  const base = plan.base({ pool, name: 'workload', revision: 'revision' });
  const decodesOverOld = hasTrait(target, 'decodesPatchesOverOld');
  return new WorkloadValidator(base, { shape, target, decodesOverOld }, (workload, report) =>
    validateWorkload(workload, { kubernetes: target.kubernetes }, report),
  );
}
