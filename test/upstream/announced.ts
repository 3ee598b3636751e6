// Where a manager does something else than `render` shows, a warning says what. This file carries
// out each such warning, so that the manager is held to it exactly. Without the warning, it does not.
import { buildFor, podSpecPath, type Scope, wholePlanOf } from '@yurt-toolkit/core/kinds';
import { withValue } from '@yurt-toolkit/core/kubernetes';
import { type Finding, type RuleId, valueAt } from '@yurt-toolkit/core/model';
import { dropUnknownFields } from '@yurt-toolkit/core/schema';
import {
  findDefinition,
  kubernetesLibraryOf,
  kubernetesShape,
  type Release,
  type Target,
} from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';

/** These are about how a workload is built from its template and patches. */
const ofBuilding: readonly RuleId[] = [
  'patch-merged-by-release',
  'patch-without-value',
  'patch-of-reserved-field',
  'pool-without-expressions',
  'match-fields-ignored',
  'daemon-not-confined',
  'placeholder-needs-embedded',
  'invalid-patch-path',
];
const requiredAffinity = [
  ...podSpecPath,
  ...['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'],
];

export class Announcements {
  constructor(
    private readonly findings: readonly Finding[],
    private readonly target: Target,
  ) {}

  has(rule: RuleId): boolean {
    return this.findings.some((finding) => finding.rule === rule);
  }

  /** The resource without what we say that the manager's controller passes over. */
  asRead(written: Loose): Loose {
    const ignored = this.findings.filter(
      ({ rule, path }) =>
        rule === 'match-fields-ignored' ||
        (rule === 'ignored-template-field' && /^(minReady|ordinals|persistent)/.test(`${path[4]}`)),
    );
    const object = ignored
      .filter(({ path }) => valueAt(written, path) !== undefined)
      .reduce((kept, { path }) => withValue(kept, path, undefined), written);
    if (!object.entries || !this.has('pool-exclusion-ignored')) return object;
    const entries = object.entries.map((entry: Loose) => ({
      ...entry,
      pools: entry.pools.filter((pool: string) => !pool.startsWith('-')),
    }));
    return { ...object, entries };
  }

  /** A resource or a workload, without the fields that we say the manager drops. */
  asDecoded(object: Loose): Loose {
    if (object.kind === 'NodePool') {
      return this.findings
        .filter(({ rule, path }) => rule === 'lost-in-conversion' && path[0] === 'spec')
        .reduce((kept, { path }) => withValue(kept, path, undefined), object);
    }
    if (!this.has('field-dropped-by-release')) return object;
    const { openyurt } = this.target;
    const shape =
      findDefinition(object.apiVersion, object.kind)?.shape ?? kubernetesShape(object.kind);
    const kubernetes = kubernetesLibraryOf(openyurt as Release);
    return dropUnknownFields(object, shape, { openyurt, kubernetes });
  }

  /** Undefined if no warning says that they differ from the render. */
  workloadsOf(owner: Loose, scope: Scope): { pool: string; object: Loose }[] | undefined {
    const plan =
      ofBuilding.some((rule) => this.has(rule)) && wholePlanOf(owner, scope, this.target);
    if (!plan) return undefined;
    const asWritten = { fatal: undefined, poolValues: undefined };
    return plan.pools.map((pool) => {
      const { workload, originOf } = plan.base({ pool, name: 'workload' });
      const base = { workload: this.asBegun(workload, plan.template.spec), originOf, reserved: [] };
      const steps = plan.stepsFor(pool).map((step) => ({ ...step, ...asWritten }));
      return { pool: pool.name, object: buildFor(plan, pool, steps, base).workload };
    });
  }

  private asBegun(workload: Loose, template: object): Loose {
    if (this.has('daemon-not-confined')) return { ...workload, spec: template };
    const getsEmptyTerm = this.has('pool-without-expressions') || this.has('match-fields-ignored');
    return getsEmptyTerm && valueAt(workload, requiredAffinity) === undefined
      ? withValue(workload, requiredAffinity, { nodeSelectorTerms: [{}] })
      : workload;
  }
}
