import { sep } from 'node:path';
import type { Diagnostic } from '@yurt-toolkit/core/model';
import type { Scope } from '@yurt-toolkit/core/scope';
import type { PoolEntry } from '@yurt-toolkit/workspace';
import { diagnoseOutcome, isWorthBuilding, type Outcome } from '@yurt-toolkit/workspace/repository';
import { ScopedResult } from '../../manifest/scoped-result.js';
import { type FileSummary, summaryOf } from '../summary.js';
import { keyOf } from './builds.js';

/** One outcome of an overlay, with what the editor derives from it. */
export class OverlayView {
  readonly key: string;
  readonly outcome: Outcome;
  /** The files that it takes whole resources from. */
  readonly resourceFiles: readonly string[];
  /** Of what kustomize printed. */
  readonly built: FileSummary | undefined;
  /** The built pools, each at the place where it was written. */
  readonly builtPools: readonly PoolEntry[] | undefined;
  private readonly found = new ScopedResult<readonly Diagnostic[]>();

  /** kustomize's words name files from `root`, as they do when `validate` runs there. */
  constructor(outcome: Outcome, root: string | undefined) {
    const { overlay, build, failure } = outcome;
    this.key = keyOf(overlay);
    this.outcome = { ...outcome, failure: root ? failure?.replaceAll(root + sep, '') : failure };
    this.resourceFiles = [...overlay.node.uses].flatMap(([path, use]) =>
      use === 'resource' ? path : [],
    );
    if (build === undefined) return;
    this.built = summaryOf(build.output.read(), build.documents);
    this.builtPools = this.built.objects.flatMap((object) => {
      const { resource, target, place } = object;
      if (resource?.kind !== 'NodePool' || !resource.metadata.name || !target) return [];
      return { resource, target, place: build.sourcesOf(object)[0] ?? place };
    });
  }

  get concernsOpenYurt(): boolean {
    return isWorthBuilding(this.outcome.overlay);
  }

  /** In all its files. */
  findings(scope: Scope): readonly Diagnostic[] {
    const found = this.found.get(scope, (recorded) =>
      diagnoseOutcome(this.outcome, { scope: recorded }),
    );
    // A related place may be in a file outside the build, which moves on its own.
    if (found.some(({ related }) => related)) this.found.forget();
    return found;
  }
}
