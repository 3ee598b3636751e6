import { hasTrait } from '@yurt-toolkit/schemas';
import { validateWorkload } from '../../../kubernetes/index.js';
import type { Finding, Report } from '../../../model/index.js';
import type { Blueprint } from '../render/blueprint.js';
import { Build, type BuildOptions } from '../render/build.js';
import type { Pool } from '../render/pools.js';
import type { Workload } from '../render/rendering.js';
import type { Start } from '../render/start.js';
import type { Step } from '../render/steps.js';
import { isHarmless } from './harmless.js';

/** How workloads that grow from one start are built and judged. */
export class Trial {
  private isStartSound?: boolean;

  constructor(
    readonly start: Start,
    private readonly options: BuildOptions,
    private readonly validate: (workload: Workload, report: Report) => void,
  ) {}

  build(steps: readonly Step[], poolName: string): Build {
    return new Build(this.start, steps, poolName, this.options);
  }

  findingsIn(build: Build): Finding[] {
    const isSettled = build.failure !== undefined || this.vouchesFor(build.steps, build.poolName);
    return isSettled ? [] : this.judge(build.workload);
  }

  /** Whether the steps are sure to give a sound workload, which then needs no judging. */
  vouchesFor(steps: readonly Step[], poolName: string): boolean {
    const { workload } = this.start;
    if (!steps.every((step) => isHarmless(step, workload, poolName))) return false;
    return (this.isStartSound ??= this.judge(workload).length === 0);
  }

  private judge(workload: Workload): Finding[] {
    const findings: Finding[] = [];
    this.validate(workload, (finding) => findings.push(finding));
    return findings;
  }
}

/** Builds a pool's workload as the target's controller would, and judges it as Kubernetes would. */
export function trialFor(blueprint: Blueprint, pool: Pool): Trial {
  const { shape, target } = blueprint;
  // Names have rules of their own, so any that are valid will do.
  const start = blueprint.start({ pool, name: 'workload', revision: 'revision' });
  const decodesOverOld = hasTrait(target, 'decodesPatchesOverOld');
  return new Trial(start, { shape, target, decodesOverOld }, (workload, report) =>
    validateWorkload(workload, { kubernetes: target.kubernetes }, report),
  );
}
