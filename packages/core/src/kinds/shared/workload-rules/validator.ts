import { hasTrait } from '@yurt-toolkit/schemas';
import { validateWorkload } from '../../../kubernetes/index.js';
import { type Finding, type Report, valueAt } from '../../../model/index.js';
import type { BaseWorkload } from '../render/base-workload.js';
import { Build, type BuildOptions } from '../render/build.js';
import type { Pool } from '../render/pools.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Workload } from '../render/rendering.js';
import { type Site, siteValuesIn } from '../render/site-values.js';
import type { Step } from '../render/steps.js';
import { asDecoded } from './library.js';

/** How workloads that grow from one base are built and judged. */
export class WorkloadValidator {
  constructor(
    private readonly base: BaseWorkload,
    private readonly options: BuildOptions,
    private readonly validate: (workload: Workload, report: Report) => void,
  ) {}

  build(steps: readonly Step[], site: Site): Build {
    return new Build(this.base, steps, site, this.options);
  }

  findingsIn(build: Build): Finding[] {
    if (build.failure !== undefined) return [];
    const findings: Finding[] = [];
    this.validate(build.workload, (finding) => findings.push(finding));
    const mayHaveGaps =
      build.site.entry === undefined &&
      build.steps.some((step) => step.action === 'patch' && step.siteValues);
    return mayHaveGaps ? findings.filter((one) => !isAboutGap(one, build.workload)) : findings;
  }
}

/** Without its NodePool, a pool's own values are not known, and their placeholders stay. */
function isAboutGap({ path, message }: Finding, workload: Workload): boolean {
  const value = valueAt(workload, path);
  return siteValuesIn([message, path.at(-1), typeof value === 'string' ? value : '']).length > 0;
}

/** Builds a pool's workload as the target's controller would, and judges it as Kubernetes would. */
export function validatorFor(plan: RenderPlan, pool: Pool): WorkloadValidator {
  const { shape, target } = plan;
  // Names have rules of their own, so any that are valid will do.
  const base = plan.base({ pool, name: 'workload', revision: 'revision' });
  const decodesOverOld = hasTrait(target, 'decodesPatchesOverOld');
  return new WorkloadValidator(base, { shape, target, decodesOverOld }, (workload, report) =>
    validateWorkload(asDecoded(workload, plan), { kubernetes: target.kubernetes }, report),
  );
}
